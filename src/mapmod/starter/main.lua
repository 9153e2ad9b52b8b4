-- The starter script ties the animals to the game. It and the modules in `wildlife` are yours to change, and
-- `foxconv pack` never overwrites them. Lengths are centimetres, times are seconds and angles are degrees.
local Habits = require('wildlife.habits')
local Kinds = require('wildlife.kinds')
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Places = require('wildlife.places')
local Settings = require('wildlife.settings')
local Show = require('wildlife.show')

local SAVE_EVERY, SWEEP_EVERY, SURVEY_EVERY = 30, 5, 60
local LONGEST_FRAME = 0.25 -- so that nothing leaps after a stall
local SAVED = { 'x', 'y', 'yaw', 'snow', 'random' }

return function(api)
    -- What every module works on.
    local world = { api = api, animals = {}, steps = 0 }
    local state

    -- One error would stop a callback for good, and every animal with it. Each is logged once instead.
    local logged = {}
    function world.try(what, action, ...)
        local ok, result = pcall(action, ...)
        if ok then return result end
        local line = what .. ': ' .. tostring(result)
        if not logged[line] then api:log(line) end
        logged[line] = true
    end

    -- The game writes `state` to disk whenever it changes, so nothing else touches it.
    local function save()
        state.lives, state.home = {}, world.default_home
        for _, animal in ipairs(world.animals) do
            local life = { kind = animal.kind.name, aloft = animal.aloft }
            for _, key in ipairs(SAVED) do life[key] = animal[key] end
            state.lives[tostring(animal.number)] = life
        end
    end

    local function spawn(animal)
        local life = state.lives and state.lives[tostring(animal.number)]
        -- A save may be older than the map's habitats or the mod's animals.
        if life and life.kind == animal.kind.name and Places.is_in_range(world, animal, life) then
            for _, key in ipairs(SAVED) do animal[key] = life[key] end
            animal.aloft = life.aloft
        else
            Places.settle(world, animal)
        end
        Habits.start(world, animal)
        Show.spawn(world, animal)
        table.insert(world.animals, animal)
        table.insert(animal.herd, animal)
    end

    local visited = 0
    local function visit_next()
        if #world.animals == 0 then return end
        visited = visited % #world.animals + 1
        local animal = world.animals[visited]
        local distance = Maths.clamp(animal.kind.length * (animal.aloft and 15 or 4), 200, 5000)
        api:focus_camera(animal.x, animal.y, animal.z + animal.kind.height / 2, distance)
    end

    local function populate()
        Land.forget(world)
        for _, animal in ipairs(Settings.animals(world, Kinds.read(api), state.home)) do
            -- All of a map's mods share 16 entities, so this can fail through no fault of ours.
            world.try(animal.label .. ' is left out', spawn, animal)
        end
        world.try('F7 is not available', api.bind_key, api, 'F7', function() world.try('F7', visit_next) end)
    end

    local function step()
        world.steps, world.surveyed = world.steps + 1, 0
        if Maths.every(world.steps, SURVEY_EVERY) then Land.forget(world) end -- the player builds new pistes
        for _, animal in ipairs(world.animals) do world.try(animal.label, Habits.step, world, animal) end
    end

    local owed = 0
    local function frame()
        local now, before = api:environment(), world.now
        if not now.ready then return end
        world.now = now
        if not before then return populate() end
        if now.paused then return Show.pause(world, not before.paused) end
        local elapsed = Maths.clamp(now.seconds - before.seconds, 0, LONGEST_FRAME)
        owed = owed + elapsed
        while owed >= Maths.STEP do
            owed = owed - Maths.STEP
            step()
        end
        Show.frame(world, elapsed, owed / Maths.STEP)
    end

    local function sweep()
        if world.now and not world.now.paused then api:expire_footprints() end
    end

    -- An error in `map.ready` fails the whole map, and the fox mod raises one there if it cannot have F7 or its
    -- entities. So we take ours later, on the first frame.
    api:on('map.ready', function()
        state = api:mod_state({})
        api:on_frame(function() world.try('frame', frame) end)
        api:every(SWEEP_EVERY * 1000, function() world.try('pawprints', sweep) end)
        api:every(SAVE_EVERY * 1000, function()
            if #world.animals > 0 then world.try('save', save) end
        end)
    end)
end
