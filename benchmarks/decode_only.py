"""Decode every frame of a film on all cores, and do nothing with them: decode_only.py FILM"""

import sys

import av

with av.open(sys.argv[1]) as container:
    stream = container.streams.video[0]
    stream.thread_type, stream.thread_count = "AUTO", 4
    for _ in container.decode(stream):
        pass
