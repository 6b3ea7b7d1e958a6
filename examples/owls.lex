# A small English, for `ccg-rnng derive`. docs/tutorials/lexicons.md explains the notation.
:- S, NP, N

Name :: NP {\P.P(LEMMA)}
Noun :: N {\x.LEMMA(x)}

Kim => Name
Lee => Name
owl => Noun
mouse => Noun
barn => Noun

# A slash with ^ cannot cross, which would let other words come between 'a' and its noun.
a => NP/^N {\N P.exists x.(N(x) & P(x))}
every => NP/^N {\N P.all x.(N(x) -> P(x))}

sleeps => S\NP {\Q.Q(\x.sleep(x))}
saw => (S\NP)/NP {\O Q.Q(\x.O(\y.see(x,y)))}
fed => (S\NP)/NP {\O Q.Q(\x.O(\y.feed(x,y)))}

near => (N\^N)/^NP {\O N x.(N(x) & O(\y.near(x,y)))}
that => (N\^N)/^(S/NP) {\V N x.(N(x) & V(\P.P(x)))}
and => (X\*X)/*X {\R L.(L & R)}
