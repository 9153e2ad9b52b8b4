-- A stand-in for the game's script API 1.4. It fails as the game does, and counts what would cost the game time.
local Package, Mountain, Entity = ...
local FRAME_TIMES = { 1 / 60, 1 / 20, 1 / 144, 1 / 24, 1 / 30 }
local MOST_ENTITIES, CHECKS_STATE_EVERY, TRACKS_EVERY = 16, 0.25, 0.25

-- Lua source for what is left of a value after a trip through JSON.
local function serialised(value)
    if type(value) == 'number' then
        assert(value == value and math.abs(value) ~= math.huge, 'JSON cannot hold that number')
        return ('%q'):format(math.tointeger(value) or value)
    elseif type(value) ~= 'table' then
        assert(type(value) == 'string' or type(value) == 'boolean', 'JSON cannot hold a ' .. type(value))
        return ('%q'):format(value)
    end
    local items, strings = {}, 0
    for key, item in pairs(value) do
        items[#items + 1] = ('[%q]=%s'):format(key, serialised(item))
        strings = strings + (type(key) == 'string' and 1 or 0)
    end
    assert(strings == #items or #value == #items, 'JSON cannot hold a sparse or mixed table')
    table.sort(items)
    return '{' .. table.concat(items, ',') .. '}'
end

local function parsed(text) return load('return ' .. text)() end

local Game = {}
Game.__index = Game

function Game:inside(x, y) return x >= self.map[1] and x <= self.map[3] and y >= self.map[2] and y <= self.map[4] end

function Game:take_entity()
    assert(self.taken_entities < MOST_ENTITIES, 'at most 16 animated entities a map')
    self.taken_entities = self.taken_entities + 1
end

function Game:bind(key, callback)
    assert(key == 'F7' and not self.press_f7, 'the key is already in use')
    self.press_f7 = callback
end

function Game:environment(x, y)
    if x == nil then
        return { ready = self.ready, paused = self.paused, seconds = self.seconds, hour = self.hour,
            heavy_snow = self.heavy_snow, camera = self.camera }
    end
    assert(math.abs(x) < 1e8 and math.abs(y) < 1e8, 'not a place')
    self.frame_probes = self.frame_probes + 1
    if not self:inside(x, y) then return { inside = false } end
    return { inside = true, ground = Mountain.ground(self, x, y), z = Mountain.surface(self, x, y),
        snow_cm = 20 + self.fresh_cm, fresh_cm = self.fresh_cm, trail = Mountain.is_piste(self, x),
        heavy_snow = self.heavy_snow, disturbance = Mountain.disturbance(self, x, y) }
end

function Game:api()
    local game, api = self, {}
    function api:on(event, callback)
        assert(event == 'map.ready', 'no such event')
        table.insert(game.on_ready, callback)
    end
    function api:on_frame(callback) table.insert(game.loops, { period = 0, due = 0, callback = callback }) end
    function api:every(ms, callback)
        assert(ms >= 16, 'a timer needs 16 ms or more')
        table.insert(game.loops, { period = ms / 1000, due = game.seconds + ms / 1000, callback = callback })
    end
    function api:mapmod_options() return parsed(serialised(game.options)) end
    function api:mod_state(defaults)
        game.state = game.state or defaults
        return game.state
    end
    function api:read_asset(path) return Package.asset(path) end
    function api:log(text) game.log = game.log .. text .. '\n' end
    function api:environment(x, y) return game:environment(x, y) end
    function api:spawn_animated(...)
        local entity, handle = Entity.spawn(game, ...)
        game:take_entity()
        table.insert(game.entities, entity)
        return handle
    end
    function api:expire_footprints() game.expiries = game.expiries + 1 end
    function api:bind_key(key, callback) game:bind(key, callback) end
    function api:focus_camera(x, y, z, distance)
        assert(game:inside(x, y) and distance >= 100 and distance <= 5000, 'bad camera target or distance')
        game.focus, game.camera = { x = x, y = y }, { x = x - distance, y = y, z = z }
    end
    return api
end

-- `setup` replaces any of the settings below. With `foxes`, the published fox mod is listed after ours: it takes that
-- many entities and F7 in `map.ready`, unprotected. The map takes a second to become ready, and is run for one more.
function Game.load(setup)
    local game = setmetatable({
        options = {}, map = { -50000, -50000, 50000, 50000 }, paused = false, hour = 12, heavy_snow = false,
        fresh_cm = 2, people = {}, piste = false, taken_entities = 0,
        -- Also: saved, camera, cliff, lift, stray_prints, foxes.
        ready = false, seconds = 100, frames = 0, log = '', entities = {}, on_ready = {}, loops = {},
        expiries = 0, saves = 0, busy_seconds = 0, most_poses = 0, most_probes = 0, checked_at = 0, tracked_at = 0,
        frame_poses = 0, frame_probes = 0,
    }, Game)
    for key, value in pairs(setup) do game[key] = value end
    game.state = game.saved and parsed(game.saved)
    Package.script()(game:api())
    table.insert(game.on_ready, function()
        for _ = 1, game.foxes or 0 do game:take_entity() end
        if game.foxes then game:bind('F7', function() end) end
    end)
    for _, callback in ipairs(game.on_ready) do
        local ok, reason = pcall(callback)
        assert(ok, 'the map failed to load: ' .. tostring(reason))
    end
    game:run(1)
    game.ready = true
    game:run(1)
    return game
end

-- The game writes the state to disk within 250 ms of any change.
function Game:check_state()
    local text = self.state and serialised(self.state)
    if text ~= self.saved then self.saved, self.saves = text, self.saves + 1 end
    self.checked_at = self.seconds
end

-- What a player would see just now.
function Game:track()
    for _, entity in ipairs(self.entities) do
        table.insert(entity.track, entity.clip and { time = self.seconds, clip = entity.clip, snow = entity.snow,
            x = entity.x, y = entity.y, height = entity.z - Mountain.surface(self, entity.x, entity.y),
            yaw = entity.yaw, roll = entity.roll })
    end
    self.tracked_at = self.seconds
end

-- One error, or a result of false, cancels a callback for good.
function Game:frame(seconds)
    self.seconds, self.frames, self.frame_poses, self.frame_probes = self.seconds + seconds, self.frames + 1, 0, 0
    for _, loop in ipairs(self.loops) do
        if self.seconds >= loop.due then
            local ok, result = pcall(loop.callback)
            loop.due = ok and result ~= false and self.seconds + loop.period or math.huge
            if not ok then self.log = self.log .. 'a callback is cancelled: ' .. tostring(result) .. '\n' end
        end
    end
    self.most_poses = math.max(self.most_poses, self.frame_poses)
    self.most_probes = math.max(self.most_probes, self.frame_probes)
    if self.seconds >= self.checked_at + CHECKS_STATE_EVERY then self:check_state() end
    if self.seconds >= self.tracked_at + TRACKS_EVERY and not self.paused then self:track() end
end

-- `each_frame` is told how long it has run.
function Game:run(seconds, each_frame)
    local start = self.seconds
    while self.seconds < start + seconds do
        if each_frame then each_frame(self.seconds - start) end
        self:frame(FRAME_TIMES[self.frames % #FRAME_TIMES + 1])
    end
    return self
end

return Game
