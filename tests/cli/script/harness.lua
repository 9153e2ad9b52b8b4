-- The stand-in game as the tests use it: at uneven frame rates, and with a record of all that happened.
local Game, Mountain, package = ...
local Harness = {}
local FRAME_TIMES = { 1 / 60, 1 / 20, 1 / 144, 1 / 24, 1 / 30 }
local CHECKS_STATE_EVERY, TRACKS_EVERY = 0.25, 0.25

local function refuse(_, name) error('the sandbox has no global ' .. name, 2) end

local function log(game, line) game.log = game.log .. line .. '\n' end

local function on_pose(game, entity, seconds, support)
    entity.poses = entity.poses or {}
    table.insert(entity.poses, { time = game.seconds, clip = entity.clip, seconds = seconds, x = entity.x, y = entity.y, z = entity.z,
        yaw = entity.yaw, pitch = entity.pitch, weight = entity.weight, jump = support.jump or 0, adapt = support.adapt })
    if game.stray_prints and entity.rig and support.emit and #entity.poses % 100 == 0 then error('a pawprint is a metre from its paw', 0) end
end

local function after_frame(game)
    -- The game writes the state to disk within 250 ms of any change.
    if game.seconds >= game.checked_at + CHECKS_STATE_EVERY then
        local text = Game.encode(game.state)
        if text ~= game.saved then game.saved, game.saves = text, game.saves + 1 end
        game.checked_at = game.seconds
    end
    if game.seconds < game.tracked_at + TRACKS_EVERY or game.paused then return end
    for _, entity in ipairs(game.entities) do -- what a player would see just now
        entity.track = entity.track or {}
        table.insert(entity.track, entity.clip and { time = game.seconds, clip = entity.clip, snow = entity.snow, x = entity.x,
            y = entity.y, height = entity.z - Mountain.surface(game, entity.x, entity.y), yaw = entity.yaw, roll = entity.roll })
    end
    game.tracked_at = game.seconds
end

-- `each_frame` is told how long it has run.
local function run(game, seconds, each_frame)
    local start = game.seconds
    while game.seconds < start + seconds do
        if each_frame then each_frame(game.seconds - start) end
        game:frame(game.frame_time or FRAME_TIMES[game.frames % #FRAME_TIMES + 1])
    end
    assert(not game.moved_in_pause or game.log ~= '', 'an animal moved during a pause')
    return game
end

-- The published fox mod takes its entities and F7 in `map.ready`, unprotected.
local function fox_mod(game, count)
    return { manifest = { id = 'community.foxes' }, script = function()
        return function(api)
            api:on('map.ready', function()
                for _ = 1, count do game:take_entity() end
                api:bind_key('F7', function() end)
            end)
        end
    end }
end

-- `setup` is as for `Game.new`, and may have `saved`, `frame_time`, `stray_prints`, another mod `beside` ours, and a
-- number of `foxes`. The map is run for a second.
function Harness.load(setup)
    local game = Game.new({ mods = { package, setup.beside }, globals = { guard = { __index = refuse, __newindex = refuse } },
        log = '', saves = 0, checked_at = 0, tracked_at = 0, run = run, on_pose = on_pose, after_frame = after_frame, on_log = log,
        on_error = function(game, line) log(game, 'a callback is cancelled: ' .. line) end })
    for key, value in pairs(setup) do game[key] = value end
    game.state = game.saved and package.decode(game.saved) or {}
    if game.foxes then table.insert(game.mods, fox_mod(game, game.foxes)) end
    return game:load():run(1)
end

return Harness
