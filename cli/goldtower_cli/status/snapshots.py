"""Scrape `/metrics` endpoints, with the few PromQL operations that the summary needs."""

import math
import time
import urllib.request
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Final

from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

TIMEOUT_SECONDS: Final = 3
MAX_RESPONSE_BYTES: Final = 4 * 1024 * 1024


@dataclass(frozen=True)
class MetricsSnapshot:
    """The samples of several services' metrics at one moment."""

    samples_by_url: dict[str, list[Sample] | None]  # None if the scrape failed.
    scraped_at: float = field(default_factory=time.monotonic)

    @staticmethod
    def scrape(urls: Sequence[str]) -> MetricsSnapshot:
        with ThreadPoolExecutor() as threads:
            return MetricsSnapshot(
                dict(zip(urls, threads.map(_scrape_endpoint, urls), strict=True))
            )

    @property
    def unreachable_urls(self) -> list[str]:
        return [url for url, samples in self.samples_by_url.items() if samples is None]

    def select_samples(self, name: str, **labels: str) -> list[Sample]:
        return [
            sample
            for samples in self.samples_by_url.values()
            for sample in samples or ()
            if sample.name == f"goldtower_{name}"
            and labels.items() <= sample.labels.items()
            and not math.isnan(sample.value)
        ]

    def sum_values(self, name: str, **labels: str) -> float:
        return sum(sample.value for sample in self.select_samples(name, **labels))

    def sum_deduplicated(self, name: str) -> float:
        """Sum a metric that every replica reports, counting each label set once."""
        max_by_labels: defaultdict[object, float] = defaultdict(float)
        for sample in self.select_samples(name):
            key = frozenset(sample.labels.items())
            max_by_labels[key] = max(max_by_labels[key], sample.value)
        return sum(max_by_labels.values())

    def get_max_value(self, name: str, **labels: str) -> float:
        return max((sample.value for sample in self.select_samples(name, **labels)), default=0)

    def compute_rates_since(self, earlier: MetricsSnapshot) -> MetricsSnapshot:
        """Return each counter's per-second rate. A decrease is treated as a counter reset."""
        seconds = self.scraped_at - earlier.scraped_at
        samples_by_url: dict[str, list[Sample] | None] = {}
        for url, samples in self.samples_by_url.items():
            if samples and (earlier_samples := earlier.samples_by_url.get(url)):
                earlier_values = {
                    _get_series_key(sample): sample.value for sample in earlier_samples
                }
                increases = [
                    sample.value - earlier_values.get(_get_series_key(sample), 0)
                    for sample in samples
                ]
                samples_by_url[url] = [
                    sample._replace(value=(sample.value if increase < 0 else increase) / seconds)
                    for sample, increase in zip(samples, increases, strict=True)
                ]
        return MetricsSnapshot(samples_by_url)

    def estimate_quantile(self, quantile: float, histogram: str, **labels: str) -> float | None:
        """Return the upper bound of the bucket that holds `quantile`, or None if empty."""
        counts: defaultdict[float, float] = defaultdict(float)
        for sample in self.select_samples(f"{histogram}_bucket", **labels):
            counts[float(sample.labels["le"])] += sample.value
        if not counts[math.inf]:
            return None
        return min(bound for bound, count in counts.items() if count >= quantile * counts[math.inf])


def _get_series_key(sample: Sample) -> object:
    return sample.name, frozenset(sample.labels.items())


def _scrape_endpoint(url: str) -> list[Sample] | None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(url, timeout=TIMEOUT_SECONDS) as response:
            families = text_string_to_metric_families(response.read(MAX_RESPONSE_BYTES).decode())
            return [sample for family in families for sample in family.samples]
    except OSError, HTTPException, ValueError:
        return None
