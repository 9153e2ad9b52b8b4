//! The Lua that the stand-in runs in. It has no files, clock or processes, and the same maths on every machine.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{HookTriggers, Lua, LuaOptions, StdLib, Table, VmState};

use super::values::to_lua;
use crate::mapmod::Contents;

const MOST_MEMORY_BYTES: usize = 2 << 30;
const INSTRUCTIONS_A_TICK: u32 = 1_000_000;
/// In one frame. The starter's busiest takes under one.
const MOST_TICKS: u32 = 200;

/// The JSON that `day.lua` gives.
pub fn run_a_day(contents: &Contents) -> mlua::Result<String> {
    let lua = Lua::new_with(StdLib::MATH | StdLib::STRING | StdLib::TABLE, LuaOptions::default())?;
    lua.set_memory_limit(MOST_MEMORY_BYTES)?;
    make_maths_portable(&lua)?;
    let files = lua.create_table()?;
    contents.iter().try_for_each(|(path, bytes)| files.set(path.as_str(), lua.create_string(bytes)?))?;
    let decode = lua.create_function(|lua, text: mlua::LuaString| {
        to_lua(lua, &serde_json::from_slice(&text.as_bytes()).map_err(mlua::Error::runtime)?)
    })?;
    let chunk = |source: &'static str| lua.load(source).set_name("=the game");
    let package: Table = chunk(include_str!("game/package.lua")).call((files, decode))?;
    let mountain: Table = chunk(include_str!("game/mountain.lua")).call(())?;
    let entity: Table = chunk(include_str!("game/entity.lua")).call(&mountain)?;
    let game: Table = chunk(include_str!("game/game.lua")).call((&mountain, entity))?;
    let day: mlua::LuaString = chunk(include_str!("day.lua")).call((game, mountain, package, watchdog(&lua)?))?;
    Ok(day.to_string_lossy())
}

fn make_maths_portable(lua: &Lua) -> mlua::Result<()> {
    let math: Table = lua.globals().get("math")?;
    let functions: [fn(f64) -> f64; 6] = [libm::sin, libm::cos, libm::tan, libm::asin, libm::acos, libm::exp];
    for (name, function) in ["sin", "cos", "tan", "asin", "acos", "exp"].into_iter().zip(functions) {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    math.set("atan", lua.create_function(|_, (y, x): (f64, Option<f64>)| Ok(libm::atan2(y, x.unwrap_or(1.0))))?)?;
    math.get::<mlua::Function>("randomseed")?.call(1)
}

/// Ends a frame that would freeze the game. It counts instructions, not seconds, so every machine agrees.
fn watchdog(lua: &Lua) -> mlua::Result<Table> {
    // `None` once the day is over.
    let ticks = Rc::new(Cell::new(Some(0)));
    let (counted, reset, stopped, checked) = (ticks.clone(), ticks.clone(), ticks.clone(), ticks);
    let is_over = |ticks: &Cell<Option<u32>>| ticks.get().is_some_and(|ticks| ticks > MOST_TICKS);
    lua.set_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_A_TICK), move |_, _| {
        counted.set(counted.get().map(|ticks| ticks + 1));
        if is_over(&counted) { Err(mlua::Error::runtime("it never ends")) } else { Ok(VmState::Continue) }
    })?;
    let watchdog = lua.create_table()?;
    watchdog.set(
        "reset",
        lua.create_function(move |_, ()| {
            reset.set(Some(0));
            Ok(())
        })?,
    )?;
    watchdog.set(
        "stop",
        lua.create_function(move |_, ()| {
            stopped.set(None);
            Ok(())
        })?,
    )?;
    watchdog.set("has_run_out", lua.create_function(move |_, ()| Ok(is_over(&checked)))?)?;
    Ok(watchdog)
}
