"""The token after which a language model expects a new document."""

import re
from typing import Any

_BETWEEN_DOCUMENTS = ("<|endoftext|>", "<|begin_of_text|>", "<bos>", "<s>", "</s>")
_CHAT_MARKER = re.compile(r"im_(start|end)|eot_id|turn|<\|(end|user|assistant|system)\|>", re.I)


def declared_start(tokenizer: Any) -> int | None:
    """What models were read after before they saved their start token."""
    return next(
        (i for i in (tokenizer.bos_token_id, tokenizer.eos_token_id) if i is not None), None
    )


def document_start(tokenizer: Any, config: Any, pieces: int) -> int | None:
    """Tuning for chat often makes a turn's markers the start and end tokens. After those, a model
    expects a speaker's name, so they are the last resort."""
    special = {i: str(token) for i, token in tokenizer.added_tokens_decoder.items() if i < pieces}
    probe = tokenizer("a", return_special_tokens_mask=True)
    candidates = [
        *probe["input_ids"][: probe["special_tokens_mask"][0]],  # what it puts first by itself
        *(tokenizer.bos_token_id, tokenizer.eos_token_id),
        *(getattr(config, name, None) for name in ("bos_token_id", "eos_token_id")),
        *(i for name in _BETWEEN_DOCUMENTS for i, text in special.items() if text == name),
    ]

    def is_for_chat(i: int) -> bool:
        is_marker = _CHAT_MARKER.search(special[i]) or special[i] in str(tokenizer.chat_template)
        return bool(is_marker) and special[i] not in _BETWEEN_DOCUMENTS

    usable = [i for i in candidates if isinstance(i, int) and i in special]
    return min(usable, key=is_for_chat, default=None)
