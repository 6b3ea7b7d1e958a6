"""The English grammar of meanings, behind the templates `events` and `english`.

A derivation becomes a formula in four stages, each of which is defined for all its inputs:

1. `composition` works out each word's meaning from its category, and applies the derivation's
   combinators. The result is a structure of heads, arguments and modifiers: see `phrases`.
2. `clauses` gives that structure its truth conditions, with the help of `verbs`, `nouns`,
   `determiners` and `adjectives`. They use events, generalised quantifiers and modal operators.
3. `anaphora` binds pronouns.
4. `first_order` takes out the operators, for `events`. Or `eventless` takes out the events,
   for `english`.

`grammar` runs the stages. The words that they treat specially are in `grammar/english-words.toml`.
"""
