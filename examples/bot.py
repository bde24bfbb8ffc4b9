#!/usr/bin/env python3
"""Plays one game, keeping its tiles in the bottom left corner.

The arguments go to ssh:  python3 bot.py -p 2048 localhost
"""

import json
import subprocess
import sys
from typing import Any

ssh = subprocess.Popen(
    ["ssh", "-T", *sys.argv[1:], "bot"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def send(line: str | None) -> Any:
    """Sends a line, if there is one, and returns the game that comes back."""
    assert ssh.stdin and ssh.stdout
    if line:
        print(line, file=ssh.stdin, flush=True)
    answer = json.loads(ssh.stdout.readline() or sys.exit("The server hung up."))
    return sys.exit(answer["error"]) if "error" in answer else answer


game = send(None)
while not game["over"]:
    made = game["moves"]
    for direction in ("down", "left", "right", "up"):
        game = send(direction)
        if game["moves"] > made:  # A move that changes nothing is not counted.
            break
print(f"Score {game['score']}, largest tile {game['max_tile']}, game {game['id']}")
ssh.communicate()
