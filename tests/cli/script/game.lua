-- A strict stand-in for the game's script API 1.4. It raises where the game would, and also where the game would
-- only misbehave. It reads each animal from the package's own bytes, never from what foxconv says about them.
local files, decode = ...
local manifest = decode(files['custom-mod.json'])
local GLOBALS = 'assert error ipairs next pairs pcall select tonumber tostring type xpcall math string table'
local FRAME_TIMES = { 1 / 60, 1 / 45, 1 / 144, 1 / 24, 1 / 60 }

local function need(holds, fault, ...)
    if not holds then error(fault:format(...), 3) end
    return holds
end

local function between(value, low, high) return type(value) == 'number' and value >= low and value <= high end

local function finite(...)
    for i = 1, select('#', ...) do need(between(select(i, ...), -1e8, 1e8), 'argument %d is not a finite number', i) end
end

local function only_keys(given, allowed)
    for key in pairs(given) do need((' ' .. allowed .. ' '):find(' ' .. key .. ' ', 1, true), 'unknown key %s', key) end
end

local function read_asset(path)
    for _, declared in ipairs(manifest.content.assets) do
        if declared == path then return need(files[path], '%s is not in the package', path) end
    end
    error(tostring(path) .. ' is not in content.assets', 2)
end

local function read_png(path) need(read_asset(path):sub(2, 4) == 'PNG', '%s is not a PNG', path) end

-- What is left of a value after a trip through JSON.
local function as_json(value)
    if type(value) == 'number' then
        need(value == value and math.abs(value) ~= math.huge, 'JSON cannot hold %s', value)
        return math.tointeger(value) or value
    elseif type(value) ~= 'table' then
        need(type(value) == 'string' or type(value) == 'boolean', 'JSON cannot hold a %s', type(value))
        return value
    end
    local copy, count, strings = {}, 0, 0
    for key, item in pairs(value) do
        copy[key], count, strings = as_json(item), count + 1, strings + (type(key) == 'string' and 1 or 0)
    end
    need(strings == count or #value == count, 'JSON cannot hold a sparse or mixed table')
    return copy
end

-- The number of sections, and the first one's clips.
local function read_model(bytes)
    local magic, _, sections, count, vertices, indices, at = string.unpack('<c4I4I4I4I4I4', bytes)
    need(magic == 'SKAN', 'not a model')
    at = at + vertices * 32 + indices * 4
    local clips = {}
    for _ = 1, count do
        local name, seconds, frames, loop, samples = string.unpack('<c16fI4I4', bytes, at)
        clips[name:match('^[^\0]*')] = { seconds = seconds, loop = loop == 1 }
        at = samples + frames * vertices * 24
    end
    return sections, clips
end

local function sandbox()
    local globals = {}
    for name in GLOBALS:gmatch('%S+') do globals[name] = _G[name] end
    function globals.require(name)
        if name == 'json' then return { decode = decode } end
        return assert(load(read_asset('Scripts/' .. name:gsub('%.', '/') .. '.lua'), name, 't', globals))()
    end
    local function refuse(_, name) error('the sandbox has no global ' .. name, 2) end
    return setmetatable(globals, { __index = refuse, __newindex = refuse })
end

local Game = {}
Game.__index = Game

function Game:inside(x, y) return between(x, self.map[1], self.map[3]) and between(y, self.map[2], self.map[4]) end

function Game:height(x, y) return 5000 + x * 0.2 + 80 * math.sin(y / 700) end

function Game:spawn(path, textures, options)
    need(self.ready, 'spawned before the map was ready')
    need(#self.entities < self.free_entities, 'at most 16 animated entities a map')
    only_keys(options, 'aim_rig ground_rig paw_texture snow_sound snow_coat snow_textures blend_duration')
    local sections, clips = read_model(read_asset(path))
    need(#textures == sections, 'one texture a section')
    need(not options.snow_coat or sections >= 3, 'snow needs three sections')
    local coats = options.snow_textures
    need(not coats or options.snow_coat and between(#coats, 2, 16), 'snow needs 2 to 16 coats')
    for _, list in ipairs({ textures, coats or {}, { options.paw_texture } }) do
        for _, texture in ipairs(list) do read_png(texture) end
    end
    need(not options.aim_rig or decode(read_asset(options.aim_rig)).format == 'skieo-aim-rig', 'not an aim rig')
    local rig = options.ground_rig and decode(read_asset(options.ground_rig))
    local entity = { model = path, options = options, clips = clips, rig = rig, poses = {}, snow = 0, gaze = 0 }
    self.entities[#self.entities + 1] = entity

    local game, handle = self, {}
    -- A map that loads paused still needs its animals put in place, once.
    local function running() need(not game.paused or #entity.poses == 0, 'an animal moved during a pause') end
    function handle:pose(clip, seconds, x, y, z, yaw, pitch, roll, support)
        running()
        need(clips[clip], 'no clip %s', clip)
        finite(seconds, x, y, z, yaw, pitch, roll)
        only_keys(support, 'jump emit dt adapt')
        need(seconds >= 0 and between(support.jump or 0, 0, 150), 'bad seconds or jump')
        need(between(support.dt or 0, 0, 1) and between(support.adapt or 0, 0, 1), 'bad dt or adapt')
        need(game:inside(x, y), 'the animal is off the map')
        need(math.abs(z - game:height(x, y)) < 0.01, 'the animal is not on the ground')
        local gait = rig and rig.clips[clip]
        local swing = gait and gait.stride and gait.stride * gait.stance / 2 or 0
        local cos, sin = math.cos(math.rad(yaw)), math.sin(math.rad(yaw))
        for _, paw in ipairs(rig and rig.paws or {}) do
            for _, forward in ipairs({ paw.rest[1] - swing, paw.rest[1] + swing }) do
                local right = paw.rest[2]
                need(game:inside(x + forward * cos - right * sin, y + forward * sin + right * cos), 'paw off the map')
            end
        end
        entity.silent = false
        entity.poses[#entity.poses + 1] =
            { clip = clip, seconds = seconds, x = x, y = y, yaw = yaw, pitch = pitch, adapt = support.adapt }
    end
    function handle:look_at(x, y, z, weight, dt)
        running()
        need(options.aim_rig, 'look_at needs an aim rig')
        finite(x, y, z)
        need(between(weight, 0, 1) and between(dt, 0, 0.25), 'bad weight or dt')
        entity.gaze = weight
    end
    function handle:snow(amount)
        running()
        need(options.snow_coat and between(amount, 0, 1), 'snow needs a coat, and an amount of 0 to 1')
        entity.snow = amount
    end
    function handle:pause() entity.silent = true end
    return handle
end

function Game:api()
    local game, api = self, {}
    function api:on(event, callback)
        need(event == 'map.ready', 'no event %s', event)
        game.on_ready[#game.on_ready + 1] = callback
    end
    function api:on_frame(callback) game.on_frame[#game.on_frame + 1] = callback end
    function api:every(ms, callback)
        need(ms >= 16, 'a timer needs 16 ms or more')
        game.timers[#game.timers + 1] = { period = ms / 1000, due = game.seconds + ms / 1000, callback = callback }
    end
    function api:mapmod_options() return as_json(game.options) end
    function api:mod_state(defaults)
        game.state = game.state or defaults
        return game.state
    end
    function api:read_asset(path) return read_asset(path) end
    function api:log(text) game.log = game.log .. text .. '\n' end
    function api:environment(x, y)
        if x == nil then
            return { ready = game.ready, paused = game.paused, seconds = game.seconds, hour = 12,
                heavy_snow = game.heavy_snow, camera = game.camera }
        end
        finite(x, y)
        if not game:inside(x, y) then return { inside = false } end
        return { inside = true, z = game:height(x, y), snow_cm = 20, fresh_cm = 2, trail = false,
            heavy_snow = game.heavy_snow }
    end
    function api:spawn_animated(...) return game:spawn(...) end
    function api:expire_footprints() game.expiries = game.expiries + 1 end
    function api:bind_key(key, callback)
        need(key == 'F7' and not game.press_f7, 'cannot bind %s', key)
        game.press_f7 = callback
    end
    function api:focus_camera(x, y, z, distance)
        finite(x, y, z)
        need(game:inside(x, y) and between(distance, 100, 5000), 'bad camera target or distance')
        game.focus, game.camera = { x = x, y = y }, { x = x - distance, y = y, z = z }
    end
    return api
end

-- `setup` may give `options`, a `saved` state, the `map` (least x and y, then most), a `camera`, `paused` and
-- `free_entities`. The map takes a second to become ready.
function Game.load(setup)
    local game = setmetatable({
        options = {}, map = { -50000, -50000, 50000, 50000 }, free_entities = 16, paused = false, heavy_snow = false,
        ready = false, seconds = 100, frames = 0, expiries = 0, log = '',
        entities = {}, on_ready = {}, on_frame = {}, timers = {},
    }, Game)
    for key, value in pairs(setup) do game[key] = value end
    game.state = game.saved and as_json(game.saved)
    local entry = manifest.script.entry
    assert(load(files[entry], '@' .. entry, 't', sandbox()))()(game:api())
    for _, callback in ipairs(game.on_ready) do callback() end
    game:run(1)
    game.ready = true
    game:frame(1 / 60)
    return game
end

-- State reaches the save after a timer, never after a frame.
function Game:frame(seconds)
    self.seconds, self.frames = self.seconds + seconds, self.frames + 1
    for _, callback in ipairs(self.on_frame) do need(callback() ~= false, 'returning false ends a frame loop') end
    for _, timer in ipairs(self.timers) do
        if self.seconds >= timer.due then
            timer.due = self.seconds + timer.period
            need(timer.callback() ~= false, 'returning false ends a timer')
            self.saved = self.state and as_json(self.state)
        end
    end
end

function Game:run(seconds)
    local stop = self.seconds + seconds
    while self.seconds < stop do self:frame(FRAME_TIMES[self.frames % #FRAME_TIMES + 1]) end
end

return Game
