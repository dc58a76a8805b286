"""Paint the example levels. Run: python tools/make_examples.py"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from dungeon3d.read.settings import load_settings

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"

LEVELS = {
    "lochy.bmp": """
        BBBBBBB#########
        B.....B#L......#
        B.L.L.B#.#...#L#
        B..............#
        B.....B#.#~~~#.#
        BBB.BBB#..~~~..#
        ###.####.#~~~#.#
        #...####.......#
        #.L.#BBB.BBB#.##
        #...#B.....B#.##
        ##.##B.L.L.B#..#
        ##.............#
        #####B.....B#.L#
        #####B.....B####
        ########.#######
        ########.#######
    """,
    "lamps.bmp": """
        ########BBBBBBBB########
        #......................#
        #......................#
        #..L.....L....L.....L..#
        #......................#
        #....##..........##....#
        #....##..........##....#
        #......................#
        B........B....B........B
        B..L................L..B
        B......................B
        B..........BB..........B
        B..........BB..........B
        B......................B
        B..L................L..B
        B........B....B........B
        #......................#
        #....##..........##....#
        #....##..........##....#
        #......................#
        #..L.....L....L.....L..#
        #..........@...........#
        #......................#
        ########BBBBBBBB########
    """,
    "showcase.bmp": """
        ---------BBBBBBBBB---------
        ---------B.L.X.L.B---------
        ---------B.......B---------
        #######--B.B...B.B--#######
        #~~~~~#--B$.....$B--#$.L.$#
        #~~L~~#--BBBBDBBBB--#..$..#
        #~~~~$#-----B.B-----###S###
        #~#~#~#######.#######BB.BB#
        #~~~~~##...L...L...#B.....B
        #.~~~.##.#.......#.#B.L...B
        #.....##...~~~~~...#B.....B
        #L.......#.~~~~~.#..D...B.B
        #.....##...~~$~~...#B.....B
        ###.####L#.~~~~~.#L#B.B..LB
        --#.#--#...~~~~~...#B$....B
        --#.#--#.#.......#.#BBBBBBB
        --#.#--#..L.....L..#-------
        --#.#--######D######-------
        --#.#-------#.#------------
        ###.#####BBBB.BBBB---------
        #$..L...#BL.....LB---------
        #........D.......B---------
        ###S#####B.......B---------
        -#$.$#---B...@...B---------
        -#####---BBBBBBBBB---------
    """,
    "crypt/crypt.png": """
        ###############
        #L...#.X.#...L#
        #.$..#L.L#..$.#
        #....##D##....#
        ##.###...###.##
        #.............#
        #.G.#..L..#...#
        #.............#
        #...#.~~~.#...#
        #L....~~~....L#
        #...#.....#.G.#
        #.............#
        ######L.L######
        -----#.@.#-----
        -----#####-----
    """,
    "forge/forge.png": """
        --------BBBBBBB--------
        --------BL.X.LB--------
        BBBBBBB-B$...$B########
        BI.!!$B-BBB+BBB#L..K..#
        B..!!.B####.####......#
        B.!!!.B#L.....L#.#..#.#
        B...!.B#.......#.....M#
        B!!....D.......&......#
        B!!!.!B#...?...#.#..#.#
        B$...!B#.......#......#
        BBBBBBB#L.....L#$....L#
        -------####.#####S#####
        ----------#@#---#$#----
        ----------###---###----
    """,
    "keep/keep.png": """
        BBBBBBBBBBBBBBB------
        BUUUULUXULUUUUB#####-
        BUUUUUUUUUUUUUUU===#-
        BHHHHHHHHHHHHHB###=#-
        BLHHVVVVVHHHHLB#L#=#-
        BHHHVV$VV==HHHB#.#=#-
        BHBHVLVVVHHHBHD..==#-
        BHHHVVVVVHHHHHB#####-
        BLHHHHHHHHHHHLB------
        BHHHHHHHHHHHHHB------
        BBBBBBBDBBBBBBB###PPP
        #GGGGGLGLGGGGGGG^^^^P
        #GGGGGGGGGGGGGGG^^$^P
        #GG#GGGGGGG#GG==^^^^P
        #GGGGGGGGGGGGG==^^^^P
        #GGGGGGGGGGGGGGG^^L^P
        #GG#GGG@GGG#GGGG^^^^P
        #GGGGGGGGGGGGGGG##PPP
        #################----
    """,
    "castle/1-gatehouse.bmp": """
        -----------UTUTUTUTUTU-----------
        -----------TAALAXALAAT-----------
        UTUTU------UAAAAAAAAAU-----######
        TLJ^T------T$AAAAAAA$T-----#L$.$#
        U^M^UN#N#N#UTTWT/TWTTU#N#N####S##
        T^^^^^^I^^^LGGGLCLGGGGGGBBBBBB.BB
        UT^^^^^^^^^^GGGGCG!GGGGGB&.....LB
        -N^^GGGG==GGGGGGCGGGGGGGW..B.B.MB
        -#^^GGGG==GGGCCCCCCCGGGGB......$B
        -N^^GGGG==GGGC~~~~~CGGGGB..B.B.LB
        -#^^GGGGCCCCCC~~~~~CCCCCD.....MJB
        -N^^GGGGGGGGGC~~~~~CGGGGB..B.B..B
        -#^^GVVVVGGGGCCCMCCCGGGGW.......B
        -N^^GV$VV==GGGGGCGGGGGGGBL.....IB
        -#^^GVVVVGGGGGGGCGGGGGGGBBBWBWBBB
        -N^$GGGGGGGGGGGG*GGGGGGGGFGGGGGN-
        -#L^GGGGGGUTUTULCLUTUTUGGFGMGG$#-
        -NGGGGGGGGTZ.LTT%TT...TGGFGGGGGN-
        UTUGGGGGGGW...DAAAD..$WGGGGGGGUTU
        TTT#N#N#N#U$..TOAAT.L.U#N#N#N#TTT
        UTU~~~~~~~T...TT|TT...T~~~~~~~UTU
        H~~~~~~~~~UTWTU~P~UTWTU~~~~~~~~~H
        H~~~~~~~~~GGGGG~P~GGGGG~~~~~~~~~H
        H~~~~~~~~~~~~~~~P~~~~~~~~~~~~~~~H
        HGG~~~~~~~GGGGGLCLGYGGG~~~~~~~GGH
        H$GGG~~~~~GGGGGGCGGGGGG~~~~GGGGGH
        HHGGGGG~~~~~~FFLCLFF~~~~~GGGGGGHH
        -HHHHGGGG~~~~GGGCGGG~~~GGGGGHHHH-
        ----HHHGGGGGGGG?CGGGGGGGGGHHH----
        ------HHHHGGGGGGCGGGGGGHHHH------
        ---------HHHHGGG@GGGHHHH---------
        ------------HHHHHHHHH------------
    """,
    "castle/2-great-hall.bmp": """
        -------------#######-------------
        -------------#L.X.L#-------------
        -------------#.....#-------------
        ----------NNN###=###NNN----------
        #########-N$TTT#=#TTT$N----------
        #VVLVAVV#-NTTTT#=#TTTTN-#########
        #IVVVVVL##BDBWWB+BWWBDB##L.Y..$L#
        #VVV#V%VV#BPPPPLPLPPPPB##.M.....#
        #VVVVVVVV#BPPPPPPPPPPPD===.#.#..#
        #L=V#VVV$#B=^^L^E^L^^=B###......#
        ##=#######B=^^!^E^^^^=B#$#.#.#.M#
        -#.#-----#B=...=R=...=B#$S.....I#
        ##D#######B.....C.....B######D###
        #G*GGGGGGGB.#L..C..L#.BGGGGGG*GG#
        #GGGGGGMGGW.....C.....WGGGGGGGGG#
        #GGGGGGGGGB.#...C...#.BGGGF#|#FG#
        #MGG~~~GGGW.....CO....|GGGFGGLFG#
        #$GG~L~GGGB.#.L.C.L.#.BGGGFQGGFG#
        #GGG~~~GGGW.....C.....WGGGFFFFFG#
        #GGGGGGGGGB.#..U@...#.BGGGGGGGGG#
        #GGGGGGGGGW.....C.....W$GGGGGGGG#
        ##W#D#W###B.....C.....B###W#D#W##
        #L.......#BBBB..C..BBBB#.......L#
        #.M#.#.#..D.....C.....D..#.#.#..#
        #&.......#BL....C....LB#.....M.$#
        #I......L#BBBBBBBBBBBBB#L.......#
        #####S####-------------##########
        ---#$.$#-------------------------
        ---#####-------------------------
    """,
    "castle/3-crypt.bmp": """
        -------------#######-------------
        -----------###LTXTL###-----------
        ----------##GGTTTOTGG##----------
        ---------##GGGGG=GGGGG##---------
        ---------#FFFFFF%FFFFFF#---------
        ---------#LGGLGGGGGLGGL#---------
        ---------#GGGGGG&GGGGGG#---------
        ---------#GG#MGGGGGM#GG#---------
        ---#####-#IGGGGGGGGGGGI#-#####---
        --##VAV####GLGGGGGGGLG####L$L#---
        -##LVVVL##BBBBBB/BBBBBB--#...#---
        -#MVVVVVM#B~~LGGGGGL~~B-###|###--
        -#$#VVV#V#B~~~~G*G~~~~B###...####
        -#VVVMVVV#BT$T~~G~~~#~B#L.......#
        -##IVVVV##BTTT~~G~~~~~B##.#.#.#M#
        --##V=V##-BTUTL~G~L~#~B#I.......#
        ---##=##--B~~~~~G~~~~~B##.#.#.#.#
        -####.#####~#~~~G~~~#~##....M...#
        -#L.......DGGGGGGGGGGGD...#.#.#L#
        -#.#.#.#.##~#~L~G~L~#~##....!...#
        -#M......#B~~~~GGG~~~~B####*#####
        -###.#####B~#~G===G~#~B-#HH...HH#
        --##~##---B~~~G===G~~~B-#HHHH.HH#
        -##~~~##--B^^^L^^?L^^^B-#H....HH#
        -#M~~~~##-B^^^^^^^^^^^B-#H.HHHHH#
        -#L~$~~SI#BBBB^^@^^BBBB-#H...P$H#
        -##~~~####---BBBBBBB----#########
        --#####--------------------------
    """,
}

# The storeys of the inn, from the ground up. They share the settings of the first.
INN = {
    "inn.png": """
        BBBBBBBBBBBBBBBBBBBBBBBBBBBBB
        BGGGGGGGGGGGGGGGGGGGGGGGGGGGB
        BG########GGGGGGGGGGGGGGGG$GB
        BG#.====##GGGGLGGGGGGGGGGGGGB
        BG#.....L#GGGGGGGGGGGGGGGGGGB
        BG##D#########GGGGGG###W###GB
        BG#L........L#GGGGGG#L...$#GB
        BGW..........WGGGGGG#.....#GB
        BG#..........#GGGGGG#.....WGB
        BGW..L....L..#GGGGGG#.....#GB
        BG#..........#GLGGLG###D###GB
        BGW..........DCCCCCCCCCCGGGGB
        BG#L...@....L#GGCCGGGGGGGGGGB
        BG###W##W##W##GGCCGGG~~~GGGGB
        BGGGGGGGGGGGGGGGCCGGG~~~~GGGB
        BGGGGGGGGGGGGGGLCCLGGGGGGGGGB
        BBBBBBBBBBBBBBBB+BBBBBBBBBBBB
        ---------------BCB-----------
        ---------------BXB-----------
        ---------------BBB-----------
    """,
    "first-floor.png": """
        -----------------------------
        -----------------------------
        --########-------------------
        --#.====.#-------------------
        --#......W-------------------
        --####D#######------###W###--
        --#PPPPPPPPPP#FFFFFF#LPPOP#--
        --WPFFFFFFFFPDUUUUUU|PPPPP#--
        --#PFOOOOOOFP#FFFFFF#PPPPKW--
        --WPFOOOOOOFPW------#LPPPP#--
        --#PFOOOOOOFP#------###W###--
        --W$FOOOOOOFPW---------------
        --#LFOOOOOOFL#---------------
        --###W##W##W##---------------
        -----------------------------
        -----------------------------
        -----------------------------
        -----------------------------
        -----------------------------
        -----------------------------
    """,
    "attic.png": """
        -----------------------------
        -----------------------------
        --########-------------------
        --##====.#-------------------
        --WL.....W-------------------
        --###D####FFFF---------------
        --#PPPPPP#UUUF---------------
        --WPPPPPPDUUUF---------------
        --#PPPPPL#UUUF---------------
        --#YPPPPP#UUUF---------------
        --###W####UUUF---------------
        --FUUUUUUUUUUF---------------
        --F$UUUUUUUULF---------------
        --FFFFFFFFFFFF---------------
        -----------------------------
        -----------------------------
        -----------------------------
        -----------------------------
        -----------------------------
        -----------------------------
    """,
}


def tower():
    """Paint tower.png, whose round and diagonal rooms show off smooth walls."""
    picture = Image.new("RGB", (42, 28), "#787878")
    brush, floor = ImageDraw.Draw(picture), "#22B14C"
    brush.ellipse((2, 2, 19, 19), floor)
    brush.ellipse((7, 7, 14, 14), "#00A2E8")
    brush.line((16, 16, 25, 25), floor, 3)
    brush.polygon([(32, 12), (39, 19), (32, 26), (25, 19)], floor)
    brush.rectangle((24, 24, 31, 25), floor)
    brush.rectangle((26, 2, 38, 8), floor)
    brush.rectangle((19, 7, 26, 7), floor)
    brush.rectangle((32, 9, 32, 12), floor)
    brush.line((30, 17, 34, 21), "#880015")
    brush.point([(29, 5), (35, 5)], "#787878")
    brush.point([(6, 6), (15, 6), (5, 13), (32, 3), (35, 18), (28, 20)], "#FFF200")
    for place, color in ((32, 10), "#B97A57"), ((11, 17), "#ED1C24"), ((37, 3), "#A349A4"):
        brush.point(place, color)
    return picture


def paint(text, path, settings):
    """Paint rows of symbols in their tiles' colours. `settings` is a file that may not exist."""
    tiles = load_settings(settings if settings.exists() else None, {}, {}).tiles[1:]
    colors = {tile.symbol: tile.color for tile in tiles} | {"-": (255, 255, 255)}
    pixels = [[colors[symbol] for symbol in row] for row in text.split()]
    Image.fromarray(np.array(pixels, np.uint8)).save(path)


def main():
    tower().save(EXAMPLES / "tower.png")
    for name, text in LEVELS.items():
        paint(text, EXAMPLES / name, (EXAMPLES / name).with_suffix(".toml"))
    for name, text in INN.items():
        paint(text, EXAMPLES / "inn" / name, EXAMPLES / "inn" / "inn.toml")


if __name__ == "__main__":
    main()
