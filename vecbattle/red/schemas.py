"""The bodies of the server's requests and replies. The OpenAPI page is made from them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from vecbattle.red.console import KEYS

MOST_KEYS, MOST_FRAMES, LARGEST_BODY = 100, 36_000, 65_536


class InitializeRequest(BaseModel):
    model_config = ConfigDict(json_schema_extra={"example": {"headless": True, "sound": False}})

    headless: bool = Field(True, description="False opens a window on the server, at five times real time.")
    sound: bool = Field(False, description="Plays sound, if there is a window.")
    session_id: str | None = Field(None, description="Resumes this session at its last step.")
    load_autosave: bool = Field(False, description="Resumes the session that was played last, if there is one.")
    load_state_file: str | None = Field(None, description="Starts from this state, which is in the sessions folder.")


class ActionRequest(BaseModel):
    model_config = ConfigDict(strict=True, json_schema_extra={"example": {"action_type": "press_key", "keys": ["a"]}})

    action_type: str = Field(description="press_key, wait or walk_to.")
    keys: list[str] | None = Field(None, description=f"For press_key: up to {MOST_KEYS} of {', '.join(KEYS)}.")
    frames: int | float | None = Field(None, description=f"For wait: 1 to {MOST_FRAMES}. Sixty make a second.")
    x: int | None = Field(None, description="For walk_to, with y: a square on the screen, as in coordinates.")
    y: int | None = None
    row: int | None = Field(None, description="For walk_to, with column: a square of the collision map, from 0.")
    column: int | None = None


class SaveStateRequest(BaseModel):
    model_config = ConfigDict(json_schema_extra={"example": {"filename": "before_brock"}})

    filename: str | None = Field(None, description="A plain name for the file, in the session's folder.")


class Refusal(TypedDict):
    detail: str


class NotInitialized(TypedDict):
    status: Literal["not_initialized"]


class Totals(TypedDict):
    steps_taken: int
    session_id: str
    session_dir: str
    pokemon_count: int
    badges_count: int
    locations_count: int


class Running(Totals):
    status: Literal["running"]
    average_action_time: float
    remaining_time_seconds: float | None
    remaining_time_minutes: float | None
    score: float


class Stopped(Totals):
    status: Literal["stopped"]
    final_score: float
    pokemon_collected: list[str]
    badges_earned: list[str]
    locations_visited: list[str]
    milestones_reached: list[str]


class Counted(TypedDict):
    count: int
    items: list[str]


class Evaluation(TypedDict):
    score: float
    pokemon: Counted
    badges: Counted
    locations: Counted
    milestones: Counted


class Saved(TypedDict):
    status: Literal["success"]
    state_file: str


class TeamText(TypedDict):
    export: str
    packed: str
