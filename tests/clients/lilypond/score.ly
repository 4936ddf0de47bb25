\version "2.24.0"

figure = { c'8( e' g' c'') b'16 a' g' f' <c' e' g'>4-> | \tuplet 3/2 { d'8\p\< f' a' } d''4~ d''8 c''-. b'4\f }
line = { \figure \transpose c d \figure \transpose c f \figure \transpose c bes, \figure }

\score {
  \new StaffGroup <<
    \new Staff \line
    \addlyrics { \repeat unfold 12 { mark and sweep the heap } }
    \new Staff { \clef bass \transpose c c, \line }
  >>
  \layout {}
  \midi {}
}
