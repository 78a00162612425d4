"""A world on a server."""

from worldwright.client.debugging import RemoteDebugging
from worldwright.client.exchanging import RemoteExchanging
from worldwright.client.looking import RemoteLooking
from worldwright.client.picturing import RemotePicturing
from worldwright.client.playing import RemotePlaying
from worldwright.client.remembering import RemoteRemembering


class RemoteWorld(RemoteDebugging, RemoteExchanging, RemotePlaying, RemoteRemembering, RemotePicturing, RemoteLooking):
    """It has the methods of the library's own World, which documents them. It is safe to share between threads."""
