"""A world on a server."""

from worldwright.client.copying import RemoteCopying
from worldwright.client.debugging import RemoteDebugging
from worldwright.client.exchanging import RemoteExchanging
from worldwright.client.looking import RemoteLooking
from worldwright.client.picturing import RemotePicturing
from worldwright.client.playing import RemotePlaying


class RemoteWorld(RemoteDebugging, RemoteExchanging, RemotePlaying, RemoteCopying, RemotePicturing, RemoteLooking):
    """It has the methods of the library's own World, which documents them. It is safe to share between threads."""
