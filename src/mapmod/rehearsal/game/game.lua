-- A stand-in for the game's script API 1.4. It fails as the game does, and counts what would cost the game time.
local Mountain, Entity = ...
local MOST_ENTITIES, LONGEST_LOADING = 16, 600 -- the latter in frames
local SQUARE, KEPT_FOR = 200, 0.5 -- the game repeats what it said of people near a square of this size, for so long
local A_PROBE = 1e-4 -- a guess at the seconds that a question about a place takes
local EVENTS = ' map.before_load map.after_load map.ready map.terrain_loaded map.load_failed map.unloading calendar.month_changed '
    .. 'calendar.year_changed weather.changed placeable.built placeable.removed trail.created trail.removed '

local Game = {}
Game.__index = Game

local function is_list(value)
    local count = 0
    for _ in pairs(value) do count = count + 1 end
    return count == #value
end

-- JSON, with the keys in order.
function Game.encode(value)
    if type(value) == 'number' then
        if value ~= value or math.abs(value) == math.huge then error('JSON cannot hold that number', 0) end
        return (math.tointeger(value) and '%d' or '%.17g'):format(value)
    elseif type(value) == 'string' then
        return '"' .. value:gsub('[%c"\\]', function(letter) return ('\\u%04x'):format(letter:byte()) end) .. '"'
    elseif type(value) == 'boolean' then
        return tostring(value)
    elseif type(value) ~= 'table' then
        error('JSON cannot hold a ' .. type(value), 0)
    end
    local items = {}
    if is_list(value) then
        for i, item in ipairs(value) do items[i] = Game.encode(item) end
        return '[' .. table.concat(items, ',') .. ']'
    end
    for key, item in pairs(value) do
        if type(key) ~= 'string' then error('JSON cannot hold a sparse or mixed table', 0) end
        items[#items + 1] = Game.encode(key) .. ':' .. Game.encode(item)
    end
    table.sort(items)
    return '{' .. table.concat(items, ',') .. '}'
end

function Game:inside(x, y) return x >= self.map[1] and x <= self.map[3] and y >= self.map[2] and y <= self.map[4] end

function Game:spend(seconds) self.frame_cost = self.frame_cost + seconds end

function Game:spend_on_pose(seconds)
    self:spend(seconds)
    self.busy_seconds = self.busy_seconds + seconds
end

-- For whoever watches to replace.
function Game:on_pose() end
function Game:on_log() end
function Game:on_error() end
function Game:before_frame() end
function Game:after_frame() end

function Game:take_entity()
    if self.taken_entities >= MOST_ENTITIES then error('at most 16 animated entities a map', 0) end
    self.taken_entities = self.taken_entities + 1
end

function Game:bind(key, callback)
    if key ~= 'F7' or self.press_f7 then error('the only key is F7, and it has one owner', 0) end
    self.press_f7 = callback
end

function Game:disturbance(x, y)
    if self.seconds >= self.answered_since + 1 then self.answers, self.answered_since = {}, self.seconds end
    local key = x // SQUARE * 1e6 + y // SQUARE
    local answer = self.answers[key]
    if not answer or self.seconds >= answer.at + KEPT_FOR then
        answer = { at = self.seconds, found = Mountain.disturbance(self, x, y) }
        self.answers[key] = answer
    end
    return answer.found
end

function Game:environment(x, y)
    if x == nil then
        local camera = self.camera and { x = self.camera.x, y = self.camera.y, z = self.camera.z }
        self.clock = { __index = { ready = self.ready, paused = self.paused or not self.ready, seconds = self.seconds, rate = 1,
            hour = self.hour, hours = self.hour, heavy_snow = self.heavy_snow, weather = self.heavy_snow and 3 or 0, camera = camera } }
        return self.clock.__index
    end
    if not (math.abs(x) < 1e8 and math.abs(y) < 1e8) then error('environment needs ordinary numbers', 3) end
    self.frame_probes, self.frame_cost = self.frame_probes + 1, self.frame_cost + A_PROBE
    if not self:inside(x, y) then return { inside = false } end
    local ground = Mountain.ground(self, x, y)
    return setmetatable({ inside = true, ground = ground, z = ground + 50 + self.fresh_cm, snow_cm = 20 + self.fresh_cm,
        packed_cm = 20, fresh_cm = self.fresh_cm, snow_ready = true, temperature_c = -5, trail = Mountain.is_piste(self, x),
        heavy_snow = self.heavy_snow, disturbance = self:disturbance(x, y) }, self.clock)
end

function Game:add_timer(milliseconds, callback, repeats)
    local period = milliseconds / 1000
    table.insert(self.timers, { period = repeats and period, due = self.seconds + period, callback = callback })
end

function Game:api(package)
    local game, api, id = self, {}, package.manifest.id
    function api:on(event, callback)
        if not EVENTS:find(' ' .. tostring(event) .. ' ', 1, true) then error('there is no event ' .. tostring(event), 2) end
        table.insert(game.handlers, { event = event, callback = callback })
        return callback
    end
    function api:off(event, callback)
        for _, handler in ipairs(game.handlers) do
            if handler.event == event and handler.callback == callback then handler.event = nil end
        end
    end
    function api:on_frame(callback) game:add_timer(0, callback, true) end
    function api:after(milliseconds, callback) game:add_timer(milliseconds, callback, false) end
    function api:every(milliseconds, callback)
        if milliseconds < 16 then error('a timer needs 16 ms or more', 2) end
        game:add_timer(milliseconds, callback, true)
    end
    function api:hold_loading()
        if game.ready then error('the map has loaded already', 2) end
        local hold = {}
        game.holds[hold] = true
        return function(failure)
            game.holds[hold], game.failure = nil, game.failure or failure
        end
    end
    function api:loading_progress() end
    function api:mapmod_options() return package.decode(Game.encode(game.options)) end
    function api:mod_state(defaults)
        game.state[id] = game.state[id] or defaults or {}
        return game.state[id]
    end
    function api:read_asset(path) return package.asset(path) end
    function api:log(text) game:on_log(tostring(text)) end
    function api:environment(x, y)
        local answer = game:environment(x, y) -- not a tail call, so that an error names the script's line
        return answer
    end
    function api:spawn_animated(...)
        local entity, handle = Entity.spawn(game, package, ...)
        game:take_entity()
        table.insert(game.entities, entity)
        return handle
    end
    function api:footprint(x, y) return game:inside(x, y) end
    function api:expire_footprints() game.expiries = game.expiries + 1 end
    function api:bind_key(key, callback) game:bind(key, callback) end
    function api:focus_camera(x, y, z, distance)
        distance = distance or 500
        if not (game:inside(x, y) and distance >= 100 and distance <= 5000) then error('bad camera target or distance', 2) end
        game.focus, game.camera = { x = x, y = y }, { x = x - distance, y = y, z = z }
    end
    -- These steer the resort, which the stand-in lacks.
    api.game = setmetatable({}, { __index = function() return function() end end })
    return api
end

-- `setup` has the `mods`, each a package, and replaces any of the settings below or the functions above.
function Game.new(setup)
    local game = setmetatable({
        options = {}, map = { -50000, -50000, 50000, 50000 }, paused = false, hour = 12, heavy_snow = false,
        fresh_cm = 2, people = {}, piste = false, globals = {}, state = {}, -- also: camera, slope, cliff, lift
        ready = false, seconds = 100, frames = 0, entities = {}, handlers = {}, timers = {}, holds = {}, loaded = {},
        answers = {}, answered_since = 0, taken_entities = 0, expiries = 0,
        busy_seconds = 0, frame_cost = 0, frame_probes = 0, longest_frame = 0, most_probes = 0,
    }, Game)
    for key, value in pairs(setup) do game[key] = value end
    return game
end

-- Gives the first error.
function Game:emit(event)
    local failure
    for _, handler in ipairs(self.handlers) do
        if handler.event == event then
            local ok, reason = pcall(handler.callback, {})
            failure = failure or not ok and tostring(reason)
        end
    end
    return failure or nil
end

-- Raises an error if the game would give up on the map. The loading screen stays for as long as a script holds it.
function Game:load()
    local json = { decode = self.mods[1].decode, encode = Game.encode }
    for _, package in ipairs(self.mods) do
        local script = package.script(json, self.globals)
        local register = type(script) == 'table' and script.register or script
        if type(register) ~= 'function' then error('the entry script must return a function', 0) end
        register(self:api(package))
    end
    self.failure = self:emit('map.terrain_loaded') or self:emit('map.ready') or self.failure
    while next(self.holds) and not self.failure do
        self:frame(1 / 30)
        if self.frames > LONGEST_LOADING then self.failure = 'a script never lets the loading screen go' end
    end
    if self.failure then error('the map failed to load: ' .. tostring(self.failure), 0) end
    self.ready = true
    return self
end

-- One error, or a result of false, cancels a callback for good.
function Game:frame(seconds)
    self.seconds, self.frames, self.frame_cost, self.frame_probes = self.seconds + seconds, self.frames + 1, 0, 0
    self:before_frame()
    for index = 1, #self.timers do
        local timer = self.timers[index]
        if self.seconds >= timer.due then
            local ok, result = pcall(timer.callback)
            timer.due = ok and result ~= false and timer.period and self.seconds + timer.period or math.huge
            if not ok then self:on_error(tostring(result)) end
        end
    end
    for index = #self.timers, 1, -1 do
        if self.timers[index].due == math.huge then table.remove(self.timers, index) end
    end
    if self.ready then
        self.longest_frame = math.max(self.longest_frame, self.frame_cost)
        self.most_probes = math.max(self.most_probes, self.frame_probes)
    end
    self:after_frame()
end

return Game
