"""Sets of pieces that a typed level can name. They are typed as its own would be."""

SETS = {
    "pentominoes": """
.FF.I.L...N.PP.TTT.U.U.V...W....X...Y.ZZ.
FF..I.L...N.PP..T..UUU.V...WW..XXX.YY..Z.
.F..I.L..NN.P...T......VVV..WW..X...Y..ZZ
....I.LL.N..........................Y....
....I....................................
""",
    "soma": """
VV.LLL.TTT.ZZ..AA.BB.PP
V..L....T...ZZ.A..B..P.

................A....P.
..................B....
""",
}
