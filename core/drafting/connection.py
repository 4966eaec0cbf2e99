"""Ask a language model at an OpenAI-compatible address."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from ..errors import TenshotError
from .lines import THINKING, unwrapped

URL_VARIABLE, MODEL_VARIABLE, KEY_VARIABLE = (f"TENSHOT_LLM_{n}" for n in ("URL", "MODEL", "KEY"))
OPENAI_URL = "https://api.openai.com/v1"
TIMEOUT_SECONDS = 180.0
MAX_LOCAL_TOKENS = 2048
KEPT_HEADERS = ("accept", "content-type", "user-agent")
ERROR_KEYS = ("message", "error", "detail", "msg")
CHECK_SETTINGS = "check the model’s name and the address, which usually ends in /v1"


class TemperatureError(TenshotError):
    """The model takes no temperature, like many hosted ones that think first."""


class TokenLimitError(TenshotError):
    """The model reached its limit of tokens before it had answered."""


@dataclass(frozen=True)
class Connection:
    url: str
    model: str
    key: str = field(default="", repr=False)
    timeout: float = TIMEOUT_SECONDS

    def __post_init__(self) -> None:
        if not origin(self.url):
            # The address is not quoted, as it may hold a password.
            raise TenshotError(
                "The address must start with http:// or https:// and hold no password or "
                "question mark; most end in /v1."
            )
        if not self.model:
            raise TenshotError("The language model has no name; give the one that its server uses.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise TenshotError("The key has a character that no key has; copy it again.")
        if not self.timeout > 0:
            raise TenshotError("The timeout must be above 0; give it in seconds.")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def destination(self) -> str:
        """Return where a prompt goes, to be shown before it is sent."""
        place = "on this computer" if self.is_local else "outside this computer"
        if not self.is_local and urlsplit(self.url).scheme == "http":
            place += " and not encrypted"
        return f"“{self.model}” at “{self.url}”, {place}, with {'your' if self.key else 'no'} key"

    def ask(self, prompt: str, temperature: float | None = None) -> str:
        import openai  # it takes a second to import

        failure = TenshotError
        # A redirect or, for a local server, a proxy would take the prompt somewhere unseen.
        transport = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not self.is_local)
        with openai.OpenAI(
            base_url=self.url,
            api_key="unused",  # or the client would take OPENAI_API_KEY, whatever the address
            timeout=self.timeout,
            max_retries=0,
            http_client=transport,
        ) as client:
            # Other headers come from OPENAI_ variables, which may be meant for another server.
            headers: dict[str, Any] = {
                name: openai.omit
                for name in client.default_headers
                if name.lower() not in KEPT_HEADERS
            }
            headers["Authorization"] = f"Bearer {self.key}" if self.key else openai.omit
            try:
                response = client.chat.completions.with_raw_response.create(
                    model=self.model,
                    messages=[{"role": "user", "content": prompt}],
                    # Small local models can run on for ever; some hosted ones refuse a limit.
                    max_tokens=MAX_LOCAL_TOKENS if self.is_local else openai.omit,
                    temperature=openai.omit if temperature is None else temperature,
                    extra_headers=headers,
                )
                return self._answer_in(response.http_response.json())
            except openai.APITimeoutError:
                problem = (
                    f"gave no answer in {self.timeout:g} seconds; "
                    "ask for less, or use a faster model"
                )
            except openai.APIConnectionError:
                problem = "cannot be reached; check the address, and that its server is running"
            except openai.APIStatusError as error:
                problem = self._refusal(error.status_code, error.body)
                if error.status_code in (400, 422) and "temperature" in str(error.body).lower():
                    failure = TemperatureError
            except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
                problem = "did not answer as a chat model does; check the address and the model"
        # Raised out here, so that it carries no request, and with it no key.
        raise failure(f"“{self.host}” {problem}.")

    def _answer_in(self, completion: Any) -> str:
        """Return the answer without the model's thinking, or a last line that was cut off."""
        if "choices" not in completion and (explanation := self._explanation(completion)):
            raise TenshotError(f"“{self.host}” gave no answer{explanation}; {CHECK_SETTINGS}.")
        choice = completion["choices"][0]
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        answer: str = THINKING.sub("", content).strip()
        if choice.get("finish_reason") != "length":
            return answer
        if whole_lines := answer.rpartition("\n")[0]:
            return whole_lines
        limit = f"its {MAX_LOCAL_TOKENS:,}" if self.is_local else "all its"
        raise TokenLimitError(
            f"“{self.model}” spent {limit} tokens before it answered, as a model that thinks "
            "first often does; turn its thinking off in its server, or use another model."
        )

    def _refusal(self, status: int, body: object) -> str:
        if status in (401, 403):  # the server's own words are left out, as they often quote the key
            if self.key:
                return f"refused the key (error {status}); check it, and that it may use this model"
            return (
                f"wants a key (error {status}); give one, or set {KEY_VARIABLE} "
                f"with this address in {URL_VARIABLE}"
            )
        if status == 429:
            return (
                "is busy, or your quota is used up (error 429); wait a minute, or check your plan"
            )
        if 300 <= status < 400:
            return f"points to another address (error {status}); if you trust it, give that one"
        remedy = "try again later" if status >= 500 else CHECK_SETTINGS
        return f"failed with error {status}{self._explanation(body)}; {remedy}"

    def _explanation(self, error: object) -> str:
        """Return the server's own words without the key, however its error nests them."""
        while error and isinstance(error, dict | list):
            inner = error[:1] if isinstance(error, list) else map(error.get, ERROR_KEYS)
            error = next(filter(None, inner), None)
        if not isinstance(error, str) or error.lstrip().startswith("<"):  # a web page says little
            return ""
        words = unwrapped(error.replace(self.key, "…") if self.key else error)[:200]
        return f", saying “{words.translate({0x201C: 34, 0x201D: 34})}”" if words else ""


def connect(url: str, model: str, key: str = "", timeout: float = TIMEOUT_SECONDS) -> Connection:
    """Return a connection with this key, or else the environment's for that server. Nothing is sent."""
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    return Connection(url, model.strip(), key.strip() or environment_key(url), timeout)


def environment_key(url: str) -> str:
    """Return the key that the environment names for this server, or "". It goes to no other."""
    meant_for = {
        KEY_VARIABLE: os.environ.get(URL_VARIABLE, ""),
        "OPENAI_API_KEY": os.environ.get("OPENAI_BASE_URL") or OPENAI_URL,
    }
    for variable, address in meant_for.items():
        if origin(url) == origin(address) and (key := os.environ.get(variable, "").strip()):
            return key
    return ""


def origin(url: str) -> tuple[str, str, int] | None:
    """Return the scheme, host and port, or None for an address that cannot be used."""
    try:
        parts = urlsplit(url := url.strip())
        default_port = {"http": 80, "https": 443}[parts.scheme]
        port = parts.port or default_port
    except (KeyError, ValueError):
        return None
    is_plain = url.isascii() and url.isprintable() and not set(url) & set("?#\\ ")
    if is_plain and parts.hostname and "@" not in parts.netloc:
        return parts.scheme, parts.hostname, port
    return None
