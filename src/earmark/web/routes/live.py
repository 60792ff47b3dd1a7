"""Live captions over a WebSocket: 16-bit samples in, settled cues out."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from contextlib import aclosing, suppress
from itertools import count
from typing import Any

import numpy as np
from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import Field, ValidationError
from starlette.concurrency import run_in_threadpool

from earmark.audio.decoding import RATE
from earmark.errors import EarmarkError, InputError
from earmark.formats import cue_header, render_cue
from earmark.transcript import Cue, Word, join_words
from earmark.web.forms import CueOptions
from earmark.web.live_jobs import LiveJob
from earmark.web.notices import gathering_notices
from earmark.web.refusals import client_line, first_fault
from earmark.web.services import Server, Services

MOST_BYTES_A_MESSAGE = 1 << 20
_GATHER_SECONDS = 0.01
_IDLE_SECONDS = 60  # after which a client that sends nothing gives up its place
_REFUSED, _TRY_LATER = 1008, 1013  # WebSocket's closing codes

router = APIRouter()


class LiveOptions(CueOptions):
    rate: int = Field(RATE, ge=8000, le=192_000)
    keep: bool = False  # the captions and their sound, as a job


class Stream:
    """One client's sound, through the live captioner, to messages."""

    def __init__(self, rate: int, options: Mapping[str, Any]) -> None:
        import av

        from earmark.live import LiveCaptioner

        self.job: LiveJob | None = None
        self._captioner = LiveCaptioner(on_words=self._keep_words, **options)
        self._captioner.listen()
        self._rate = rate
        self._resampler = av.AudioResampler("flt", "mono", RATE)
        self._numbers = count(1)
        self._odd = b""  # a message may end in the middle of a sample

    def feed(self, data: bytes) -> list[dict[str, Any]]:
        import av

        if self.job:
            self.job.check_room()
        data = self._odd + data
        samples, self._odd = np.frombuffer(data, "<i2", len(data) // 2), data[len(data) // 2 * 2 :]
        if not len(samples):
            return []
        frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
        frame.sample_rate = self._rate
        with gathering_notices({}) as notices:
            messages = self._messages(self._hear(frame))
        # With a `vtt`, since clients join that of every message into a file.
        return messages + [{"type": "notice", "message": line, "vtt": ""} for line in notices]

    def close(self) -> list[dict[str, Any]]:
        """Settle what is left, and hand the job on."""
        try:
            return self._messages([*self._hear(None), *self._captioner.close()])
        finally:
            if self.job:
                self.job.finish()

    def _hear(self, frame: Any) -> list[Cue]:
        cues = []
        for block in self._resampler.resample(frame):
            samples = block.to_ndarray()[0]
            if self.job:
                self.job.add_sound(samples)
            cues += self._captioner.feed_audio(samples)
        return cues

    def _keep_words(self, words: Sequence[Word]) -> None:
        if self.job:
            self.job.add_words(words, self._captioner.language)

    def _messages(self, cues: Iterable[Cue]) -> list[dict[str, Any]]:
        return [
            {
                "type": "cue",
                "start": round(cue.start, 3),
                "end": round(cue.end, 3),
                "text": join_words(word for line in cue.lines for word in line),
                "lines": [join_words(line) for line in cue.lines],
                "vtt": render_cue(cue, next(self._numbers), "vtt"),
            }
            for cue in cues
        ]


@router.websocket("/v1/live")
async def live(socket: WebSocket, server: Server) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        if server.live_streams >= server.settings.max_live:
            busy = f"all live streams are taken ({server.settings.max_live}): try later; see earmark serve --max-live"
            return await _refuse(socket, busy, _TRY_LATER)
        server.live_streams += 1
        try:
            options = LiveOptions.model_validate(dict(socket.query_params))
            await _caption(socket, await run_in_threadpool(_open_stream, server, options))
        except ValidationError as error:
            await _refuse(socket, first_fault(error.errors()), _REFUSED)
        except EarmarkError as error:
            await _refuse(socket, client_line(error, {server.jobs.store.glossary: "the glossary"}), _REFUSED)
        finally:
            server.live_streams -= 1


def _open_stream(server: Services, form: LiveOptions) -> Stream:
    options = {name: value for name, value in form.options().items() if name not in ("rate", "keep")}
    glossary = server.jobs.store.glossary
    stream = Stream(form.rate, server.settings.models | options | ({"glossary": glossary} if glossary.exists() else {}))
    if form.keep:
        stream.job = LiveJob(server.jobs, options, most_bytes=server.settings.max_upload * 1e6)
    return stream


async def _caption(socket: WebSocket, stream: Stream) -> None:
    try:
        kept = {"job": stream.job.id} if stream.job else {}
        await socket.send_json({"type": "ready", "vtt": cue_header("vtt"), **kept})
        async with aclosing(_arrivals(socket)) as arrivals:
            async for sound in arrivals:
                for message in await run_in_threadpool(stream.feed, sound):
                    await socket.send_json(message)
    finally:  # also if the client has left, whose last words are still to be kept
        last_messages = await run_in_threadpool(stream.close)
    for message in last_messages:
        await socket.send_json(message)
    await socket.close()


async def _arrivals(socket: WebSocket) -> AsyncGenerator[bytes]:
    """All the sound that is waiting, at once: a recogniser that has fallen behind catches up in one pass."""
    sound = bytearray()
    following = asyncio.ensure_future(socket.receive())
    try:
        while True:
            await asyncio.wait([following], timeout=_GATHER_SECONDS if sound else _IDLE_SECONDS)
            if arrived := following.done():
                if (more := _sound_in(following.result())) is None:
                    break
                sound += more
                following = asyncio.ensure_future(socket.receive())
            elif not sound:
                break
            if not arrived or len(sound) >= MOST_BYTES_A_MESSAGE:
                yield bytes(sound)
                sound.clear()
        yield bytes(sound)
    finally:
        following.cancel()


def _sound_in(message: Mapping[str, Any]) -> bytes | None:
    """None at the end."""
    if message["type"] == "websocket.disconnect":
        return None
    if message.get("text") not in (None, "end"):
        raise InputError('send 16-bit samples in binary messages, and the text "end" after the last')
    return message.get("bytes")


async def _refuse(socket: WebSocket, reason: str, code: int) -> None:
    await socket.send_json({"type": "error", "message": reason})
    await socket.close(code)
