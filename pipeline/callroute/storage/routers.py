"""Makes a router from the files that a user names."""

from callroute.router import Router
from callroute.settings import RouterSettings
from callroute.storage.models import load_model


def load_router(settings: RouterSettings) -> Router:
    model = load_model(settings.model)
    rates = model.rates.updated(settings.misroute_rate, settings.route_rates, settings.miss_rates)
    return Router(model, rates=rates, words=settings.words)
