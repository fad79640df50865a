"""Bounds how many traces callers can cause to be sampled."""

import random
from typing import Any, Final

from opentelemetry.context import Context
from opentelemetry.sdk.trace.sampling import Decision, ParentBased, Sampler, SamplingResult

# Our own services forward the configured share; the margin keeps their traces whole.
TOKENS_PER_LOCAL_SAMPLE: Final = 2
MAX_TOKENS: Final = 100


def bound_remote_sampling(configured: Sampler, rng: random.Random) -> Sampler:
    """Wrap `configured`, so that a `traceparent` cannot raise its rate more than twofold."""
    remote = _TokenBucketSampler(configured, rng)
    return ParentBased(configured, remote_parent_sampled=remote, remote_parent_not_sampled=remote)


class _TokenBucketSampler(Sampler):
    """A caller controls both the sampled flag and the trace id, so each sample costs a token.

    Tokens are earned at the rate at which the configured sampler accepts random root spans.
    """

    def __init__(self, configured: Sampler, rng: random.Random) -> None:
        self._configured = configured
        self._rng = rng
        self._token_count = 0

    def should_sample(
        self, parent_context: Context | None, trace_id: int, name: str, *args: Any, **kwargs: Any
    ) -> SamplingResult:
        as_root = self._configured.should_sample(Context(), self._rng.getrandbits(128), name)
        if as_root.decision is Decision.RECORD_AND_SAMPLE:
            self._token_count = min(self._token_count + TOKENS_PER_LOCAL_SAMPLE, MAX_TOKENS)
        if not self._token_count:
            return SamplingResult(Decision.DROP)
        result = self._configured.should_sample(parent_context, trace_id, name, *args, **kwargs)
        if result.decision is Decision.RECORD_AND_SAMPLE:
            self._token_count -= 1
        return result

    def get_description(self) -> str:
        return f"TokenBucket{{{self._configured.get_description()}}}"
