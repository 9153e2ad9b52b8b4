//! JSON as Lua tables. The tests of the starter script use this file too.

use mlua::{IntoLua, Lua};
use serde_json::Value;

pub fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    let table = lua.create_table()?;
    match value {
        Value::Null => return Ok(mlua::Value::NULL),
        Value::Bool(flag) => return flag.into_lua(lua),
        Value::Number(n) => return n.as_i64().map_or_else(|| n.as_f64().into_lua(lua), |whole| whole.into_lua(lua)),
        Value::String(text) => return text.as_str().into_lua(lua),
        Value::Array(items) => items.iter().try_for_each(|item| table.push(to_lua(lua, item)?))?,
        Value::Object(map) => map.iter().try_for_each(|(key, item)| table.set(key.as_str(), to_lua(lua, item)?))?,
    }
    table.into_lua(lua)
}
