"""Routes as a newcomer might add them, in plain FastAPI and with no thought for protection."""

import asyncio
import gc
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException

router = APIRouter(prefix="/new")


@router.post("/form")
async def count_characters(text: Annotated[str, Form()]):
    return len(text)


@router.get("/status/{status}")
async def fail(status: int):
    raise HTTPException(status)


@router.get("/bug")
async def crash():
    raise KeyError("confidential")


@router.get("/slow")
async def dawdle():
    await asyncio.sleep(3600)


@router.get("/garbage")
async def collect_garbage():
    return gc.collect()
