#!/usr/bin/python3
"""Turns `tmux capture-pane -p -e -N` on standard input into a PNG: render.py OUT.png

Needs Pillow and the DejaVu fonts. Blocks, braille and lines are drawn exactly, as terminals do.
"""

import re
import sys
import unicodedata
from dataclasses import dataclass, replace
from functools import cache

from PIL import Image, ImageDraw, ImageFont

Rgb = tuple[int, int, int]

WIDTH, HEIGHT, MARGIN = 8, 16, 8
ANSI = ["000000", "cd3131", "0dbc79", "e5e510", "2472c8", "bc3fbc", "11a8cd", "e5e5e5",
        "666666", "f14c4c", "23d18b", "f5f543", "3b8eea", "d670d6", "29b8db", "ffffff"]
# The weight of each arm: left, up, right, down.
LINES = {"─": "1010", "│": "0101", "┌": "0011", "┐": "1001", "└": "0110", "┘": "1100",
         "├": "0111", "┤": "1101", "┬": "1011", "┴": "1110", "┼": "1111", "━": "2020",
         "┃": "0202", "╸": "2000", "╺": "0020", "╴": "1000", "╶": "0010", "╵": "0100",
         "╷": "0001", "┏": "0022", "┓": "2002", "┗": "0220", "┛": "2200", "╋": "2222"}
# The quarters that are filled: 1 and 2 above, 4 and 8 below.
QUARTERS = dict(zip("▀▐▖▗▘▙▚▛▜▝▞▟", [3, 10, 4, 8, 1, 13, 9, 7, 11, 2, 6, 14]))
BRAILLE = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def indexed(number: int) -> Rgb:
    if number < 16:
        red, green, blue = bytes.fromhex(ANSI[number])
    elif number < 232:
        steps = [(number - 16) // unit % 6 for unit in (36, 6, 1)]
        red, green, blue = (55 + 40 * step if step else 0 for step in steps)
    else:
        red = green = blue = 8 + 10 * (number - 232)
    return red, green, blue


@dataclass(frozen=True)
class Pen:
    foreground: Rgb = indexed(7)
    background: Rgb = indexed(0)
    bold: bool = False
    underline: bool = False
    reverse: bool = False


def apply_codes(pen: Pen, parameters: str) -> Pen:
    switches = {1: "bold", 22: "bold", 4: "underline", 24: "underline", 7: "reverse", 27: "reverse"}
    codes = iter(int(code or 0) for code in re.split("[;:]", parameters))
    for code in codes:
        layer = "foreground" if code // 10 in (3, 9) else "background"
        if code == 0:
            pen = Pen()
        elif code in switches:
            pen = replace(pen, **{switches[code]: code < 20})
        elif code in (38, 48):
            direct = next(codes) == 2
            color = (next(codes), next(codes), next(codes)) if direct else indexed(next(codes))
            pen = replace(pen, **{layer: color})
        elif code in (39, 49):
            pen = replace(pen, **{layer: getattr(Pen(), layer)})
        elif code // 10 in (3, 4, 9, 10):
            pen = replace(pen, **{layer: indexed(code % 10 + 8 * (code >= 90))})
    return pen


def columns(glyph: str) -> int:
    if unicodedata.combining(glyph):
        return 0
    return 2 if unicodedata.east_asian_width(glyph) in "WF" else 1


def boxes(glyph: str) -> list[tuple[int, int, int, int]]:
    """The rectangles (x, y, width, height) of a glyph that is made of them."""
    code, x, y = ord(glyph), WIDTH // 2, HEIGHT // 2
    if "▁" <= glyph <= "█":
        height = HEIGHT * (code - 0x2580) // 8
        return [(0, HEIGHT - height, WIDTH, height)]
    if "▉" <= glyph <= "▏":
        return [(0, 0, WIDTH * (0x2590 - code) // 8, HEIGHT)]
    if glyph in QUARTERS:
        return [(i % 2 * x, i // 2 * y, x, y) for i in range(4) if QUARTERS[glyph] >> i & 1]
    if code >> 8 == 0x28:
        return [(1 + 4 * c, 1 + 4 * r, 2, 2) for i, (c, r) in enumerate(BRAILLE) if code >> i & 1]
    left, up, right, down = (2 * int(arm) - 1 for arm in LINES.get(glyph, "0000"))
    arms = [(0, y - left // 2, x + 1, left), (x - up // 2, 0, up, y + 1),
            (x, y - right // 2, x, right), (x - down // 2, y, down, y)]
    return [arm for arm in arms if min(arm[2:]) > 0]


@cache
def mask(glyph: str, bold: bool) -> Image.Image:
    image = Image.new("L", (2 * WIDTH, HEIGHT))
    draw = ImageDraw.Draw(image)
    if glyph in "░▒▓":
        draw.rectangle((0, 0, WIDTH - 1, HEIGHT), fill=64 * (ord(glyph) - 0x2590))
    elif glyph in "╭╮╰╯":
        left, top = WIDTH // 2 - 40 * (glyph in "╮╯"), HEIGHT // 2 - 40 * (glyph in "╰╯")
        draw.rounded_rectangle((left, top, left + 40, top + 40), 3, outline=255)
        draw.rectangle((WIDTH, 0, 2 * WIDTH, HEIGHT), fill=0)
    elif boxes(glyph):
        for x, y, width, height in boxes(glyph):
            draw.rectangle((x, y, x + width - 1, y + height - 1), fill=255)
    else:
        font = ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", 13)
        draw.text((0, 0), glyph, font=font, fill=255)
    return image


def parse(capture: str) -> list[tuple[int, int, str, Pen]]:
    cells, pen = [], Pen()
    for y, line in enumerate(capture.splitlines()):
        x = 0
        for codes, glyph in re.findall("\x1b\\[([0-9;:]*)m|(.)", line):
            if not glyph:
                pen = apply_codes(pen, codes)
            elif glyph >= " " and columns(glyph):
                cells.append((x, y, glyph, pen))
                x += columns(glyph)
    return cells


def render(capture: str) -> Image.Image:
    cells = parse(capture)
    width = (max(x for x, *_ in cells) + 1) * WIDTH + 2 * MARGIN
    height = len(capture.splitlines()) * HEIGHT + 2 * MARGIN
    backgrounds = [pen.background for *_, pen in cells]
    image = Image.new("RGB", (width, height), backgrounds[-1])
    for x, y, glyph, pen in cells:
        ink, paper = (pen.foreground, pen.background)[:: -1 if pen.reverse else 1]
        left, top = MARGIN + x * WIDTH, MARGIN + y * HEIGHT
        image.paste(paper, (left, top, left + columns(glyph) * WIDTH, top + HEIGHT))
        image.paste(ink, (left, top), mask(glyph, pen.bold))
        if pen.underline:
            image.paste(ink, (left, top + HEIGHT - 2, left + WIDTH, top + HEIGHT - 1))
    return image


if __name__ == "__main__":
    render(sys.stdin.buffer.read().decode(errors="replace")).save(sys.argv[1], optimize=True)
