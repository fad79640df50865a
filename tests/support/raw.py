"""Calls made as any gRPC client would make them, with no retries and no conversions."""

from contextlib import contextmanager

import grpc

from goldtower_sdk.errors import read_error


@contextmanager
def _translate_rpc_errors():
    try:
        yield
    except grpc.aio.AioRpcError as error:
        raise read_error(error) from None


def _find_method(client, name):
    link = client._link
    stubs = (
        link.accounts,
        link.lobby,
        link.manners,
        link.matches,
        link.matchmaking,
        link.notices,
        link.players,
        link.reviews,
        link.rooms,
        link.tournaments,
    )
    method = next(getattr(stub, name) for stub in stubs if hasattr(stub, name))
    return method, (("authorization", f"Bearer {client.session.access_token}"),)


async def call_rpc(client, request, *more_metadata):
    method, metadata = _find_method(client, type(request).__name__.removesuffix("Request"))
    with _translate_rpc_errors():
        return await method(request, metadata=metadata + more_metadata)


def open_stream(client, request):
    return _stream_responses(client, type(request).__name__.removesuffix("Request"), request)


def open_attend_stream(client, requests):
    return _stream_responses(client, "Attend", iter(requests))


async def _stream_responses(client, name, request):
    method, metadata = _find_method(client, name)
    responses = method(request, metadata=metadata)
    try:
        with _translate_rpc_errors():
            async for response in responses:
                yield response
    finally:
        responses.cancel()
