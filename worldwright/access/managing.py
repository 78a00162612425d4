"""Making and revoking tokens, and granting roles, as far as the caller may."""

from pydantic import TypeAdapter

from world_record.errors import NotFoundError
from worldwright.access.caller import EVERY_WORLD, Caller, Rank, Role
from worldwright.access.roles import Grant
from worldwright.access.tokens import Days, IssuedToken, PersonName, TokenInfo
from worldwright.inputs import checking
from worldwright.services import Services

_NAME: TypeAdapter[str] = TypeAdapter(PersonName)
_RANK: TypeAdapter[Rank] = TypeAdapter(Rank)
_ROLE: TypeAdapter[Role] = TypeAdapter(Role)
_DAYS: TypeAdapter[float | None] = TypeAdapter(Days | None)


class Access:
    """`Studio.access`. A `world` is an id, or "*" for every world, present and future."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._tokens, self._roles = services.tokens, services.roles

    def authenticate(self, token: str) -> Caller:
        """For `Studio.acting_as`. Raises UnauthorizedError unless the token is active."""
        return self._tokens.authenticate(token)

    def issue(self, name: str, *, rank: Rank = "member", days: float | None = None) -> IssuedToken:
        """A person may hold several tokens. With `days` it expires."""
        self._services.require_admin("making tokens")
        with checking("rank"):
            rank = _RANK.validate_python(rank)
        with checking("days"):
            days = _DAYS.validate_python(days)
        return self._tokens.issue(_person(name), rank, days)

    def tokens(self) -> list[TokenInfo]:
        self._services.require_admin("listing tokens")
        return self._tokens.listed()

    def revoke(self, id_or_name: str) -> list[TokenInfo]:
        """One token by its id, or all of a person's. Their roles stay, for a later token of that name."""
        self._services.require_admin("revoking tokens")
        return self._tokens.revoke(id_or_name)

    def grants(self, world: str | None = None) -> list[Grant]:
        """Those that apply in one world, or all."""
        self._require_charge_of(world or EVERY_WORLD)
        return self._roles.listed(world)

    def grant(self, name: str, world: str, role: Role) -> Grant:
        """Replaces the role that the person had there."""
        self._require_charge_of(world)
        with checking("role"):
            grant = Grant(name=self._known(name), world=world, role=_ROLE.validate_python(role))
        self._roles.set(grant.name, world, grant.role)
        return grant

    def withdraw(self, name: str, world: str) -> None:
        self._require_charge_of(world)
        self._roles.set(self._known(name), world, None)

    def _require_charge_of(self, world: str) -> None:
        if world == EVERY_WORLD:
            self._services.require_admin("managing the roles of every world")
        else:
            self._services.require(world, "owner")
            self._services.store.world(world)

    def _known(self, name: str) -> str:
        """Or a misspelt name would leave a role lying in wait for whoever is next given it."""
        if not self._tokens.listed(name := _person(name)):
            raise NotFoundError(f"nobody is named {name!r}; an admin adds a person with: worldwright tokens new NAME")
        return name


def _person(name: str) -> str:
    with checking("name"):
        return _NAME.validate_python(name)
