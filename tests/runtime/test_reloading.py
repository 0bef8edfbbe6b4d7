import asyncio
import errno
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

import callroute
from callroute.errors import CallrouteError
from callroute.runtime import reloading
from callroute.runtime.metrics import Metrics
from callroute.runtime.reloading import POLICY_REST_SECONDS, LiveRouter
from callroute.settings import RouterSettings
from tests.builders import REQUESTS, traffic, utterance
from tests.kafka import PATIENCE


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


def test_a_bad_model_is_an_error_at_the_start(tmp_path):
    with pytest.raises(CallrouteError, match=r"missing\.model"):
        LiveRouter(RouterSettings(tmp_path / "missing.model"))


def test_bad_replacements_are_refused_and_a_good_one_is_swapped_in(tmp_path, model_path, other_model_path):
    path = tmp_path / "live.model"
    shutil.copy(model_path, path)
    metrics, swapped = Metrics(), []
    live = LiveRouter(RouterSettings(path), metrics)
    first, value = live.current, metrics.registry.get_sample_value

    async def replace_files():
        watching = asyncio.create_task(live.watch(swapped.append))
        path.write_bytes(other_model_path.read_bytes()[:-100])
        await until(lambda: value("callroute_reloads_total", {"result": "refused"}) == 1)
        path.unlink()
        await until(lambda: value("callroute_reloads_total", {"result": "refused"}) == 2)
        assert live.current is first
        assert value("callroute_reload_refused") == 1

        path.symlink_to(other_model_path)
        await until(lambda: swapped)
        watching.cancel()

    asyncio.run(replace_files())
    card = live.current.card
    assert swapped == [live.current]
    assert live.current.decide([utterance("i lost my card")])[0].model == card.model != first.card.model
    assert value("callroute_reload_refused") == 0
    assert value("callroute_model_info", {"model": card.model, "method": card.method}) == 1


def policy_text(**changes):
    """`changes` gives a route other settings, or None to leave it out."""
    routes = {route: f"destination: {route}-desk" for route in REQUESTS} | changes
    listed = "".join(f"  {route}:\n    {settings}\n" for route, settings in routes.items() if settings)
    return f"default_destination: agents\nroutes:\n{listed}"


class Site:
    """A live router on files of its own, and a clock that moves only when told to."""

    def __init__(self, folder, model_path, monkeypatch):
        self.now = 0.0
        monkeypatch.setattr(reloading, "POLICY_REST_SECONDS", POLICY_REST_SECONDS)
        clock = SimpleNamespace(monotonic=lambda: self.now, time=time.time, sleep=lambda _: None)
        monkeypatch.setattr(reloading, "time", clock)
        self.model, self.policy = shutil.copy(model_path, folder / "live.model"), folder / "policy.yaml"
        self.policy.write_text(policy_text())
        self.metrics = Metrics()
        self.live = LiveRouter(RouterSettings(self.model, self.policy), self.metrics)

    def wait(self, seconds=5):
        """Look at the files now, and again after so long. Returns the causes of any refusals."""
        with capture_logs() as logged:
            self.live.look()
            self.now += seconds
            self.live.look()
        return [entry["cause"] for entry in logged if entry["event"] == "reload refused"]

    def destination(self, route):
        return self.live.current.entries[route].destination

    @property
    def refusing(self):
        return self.metrics.registry.get_sample_value("callroute_reload_refused")


@pytest.fixture
def site(tmp_path, model_path, monkeypatch):
    return Site(tmp_path, model_path, monkeypatch)


@pytest.fixture(scope="module")
def without_balance(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "fewer.model"
    examples = [each for each in traffic(120, frames=False) if each.route != "balance"]
    callroute.save_model(callroute.train(examples, method="paper"), path)
    return path


def test_a_writer_that_stalls_never_has_its_part_go_live(site):
    first, whole = site.live.current, policy_text(close_account="destination: retention")
    with site.policy.open("w") as file:
        for character in whole:
            assert (site.wait(3.5), site.live.current) == ([], first)
            print(character, end="", file=file, flush=True)
    assert site.wait() == []
    assert site.destination("close_account") == "retention"


def test_a_process_that_starts_amid_the_writing_waits_for_the_rest(site):
    site.policy.write_text(policy_text(close_account=None))
    waits, writes = [], [policy_text()]
    reloading.time.sleep = lambda seconds: (
        waits.append(seconds),
        writes and site.policy.write_text(writes.pop()),
    )
    live = LiveRouter(RouterSettings(site.model, site.policy))
    assert live.current.entries["close_account"].destination == "close_account-desk"
    assert len(waits) == 2


def test_no_cut_of_the_policy_in_use_changes_where_a_route_leads(site):
    whole, entries = policy_text(), site.live.current.entries
    for length in range(len(whole)):
        site.policy.write_text(whole[:length])
        site.wait()
        assert site.live.current.entries == entries, whole[:length]


def test_a_route_is_dropped_only_once_it_is_switched_off(site):
    site.policy.write_text(policy_text(balance=None))
    [cause] = site.wait()
    assert "'balance'" in cause
    assert "enabled: false" in cause
    for settings in ("enabled: false", None):
        site.policy.write_text(policy_text(balance=settings))
        assert site.wait() == []
    assert (site.destination("balance"), site.refusing) == ("balance", 0)


@pytest.mark.parametrize("damaged", [True, False])
def test_a_refused_model_does_not_block_an_edit_of_the_policy(site, without_balance, damaged):
    first = site.live.current.model
    site.model.write_bytes(b"not a model" if damaged else without_balance.read_bytes())
    assert len(site.wait()) == 1
    site.policy.write_text(policy_text(lost_card="destination: incident"))
    site.wait()
    assert (site.live.current.model, site.destination("lost_card"), site.refusing) == (first, "incident", 1)


def test_a_broken_policy_does_not_block_a_new_model(site, other_model_path):
    site.policy.write_text("routes: [")
    assert len(site.wait()) == 1
    shutil.copy(other_model_path, site.model)
    site.wait()
    assert (site.live.current.model.method, site.destination("balance")) == ("paper", "balance-desk")


@pytest.mark.parametrize("model_first", [True, False])
def test_a_model_and_a_policy_that_need_each_other_go_live_together(site, without_balance, model_first):
    steps = [
        lambda: site.policy.write_text(policy_text(balance=None)),
        lambda: shutil.copy(without_balance, site.model),
    ]
    steps[model_first]()
    assert len(site.wait()) == 1
    steps[not model_first]()
    assert site.wait() == []
    assert ("balance" in site.live.current.entries, site.refusing) == (False, 0)


def test_a_good_model_that_could_not_be_opened_is_tried_again(site, other_model_path, monkeypatch):
    def no_files_left(*_, **__):
        raise OSError(errno.EMFILE, "Too many open files")

    shutil.copy(other_model_path, site.model)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", no_files_left)
        [cause] = site.wait()
        assert "Too many open files" in cause
        assert site.wait() == [], "it is said once"
    site.wait()
    assert (site.live.current.model.method, site.refusing) == ("paper", 0)
