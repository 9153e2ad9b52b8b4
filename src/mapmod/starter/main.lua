-- The starter script ties the animals to the game. It and the modules in `wildlife` are yours to change: foxconv
-- updates only those that you have not edited. Lengths are centimetres, times are seconds and angles are degrees.
local Danger = require('wildlife.danger')
local Habits = require('wildlife.habits')
local Herds = require('wildlife.herds')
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
    -- What every module works on. `time` counts the seconds that the animals have lived.
    local world = { api = api, animals = {}, herds = {}, skiers = {}, steps = 0, time = 0 }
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
        animal.side = Herds.wish(world, animal.herd[1] or animal)
        -- A save may be older than the map's habitats or the mod's animals.
        if life and life.kind == animal.kind.name and Places.is_in_range(world, animal, life) then
            for _, key in ipairs(SAVED) do animal[key] = life[key] end
            animal.aloft, animal.side = life.aloft, Places.side_of(animal)
        else
            Places.settle(world, animal)
        end
        Habits.start(world, animal)
        Show.spawn(world, animal)
        table.insert(world.animals, animal)
        Herds.join(world, animal)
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
        local kinds
        world.now = api:environment()
        kinds, world.id = Kinds.read(api)
        Land.forget(world)
        for _, animal in ipairs(Settings.animals(world, kinds, state.home)) do
            -- All of a map's mods share 16 entities, so this can fail through no fault of ours.
            world.try(animal.label .. ' is left out', spawn, animal)
        end
        world.try('other mods cannot be told', Places.tell_other_mods, world, world.animals)
        world.try('F7 is not available', api.bind_key, api, 'F7', function() world.try('F7', visit_next) end)
    end

    local function step()
        world.steps, world.surveyed = world.steps + 1, 0
        world.time = world.steps * Maths.STEP
        if Maths.every(world.steps, SURVEY_EVERY) then Land.forget(world) end -- the player builds new pistes
        Danger.follow_skiers(world)
        Herds.step(world)
        for _, animal in ipairs(world.animals) do world.try(animal.label, Habits.step, world, animal) end
    end

    local owed = 0
    local function frame()
        local now, before = api:environment(), world.now
        if not (now.ready and before) then return end
        world.now = now
        if not before.ready then -- the snow may have come after the animals did
            for _, animal in ipairs(world.animals) do Land.sense(world, animal) end
            for _, animal in ipairs(world.animals) do Habits.remember(animal) end
        end
        if now.paused then return Show.pause(world, not (before.ready and before.paused)) end
        local elapsed = before.ready and Maths.clamp(now.seconds - before.seconds, 0, LONGEST_FRAME) or 0
        owed = owed + elapsed
        while owed >= Maths.STEP do
            owed = owed - Maths.STEP
            step()
        end
        Show.frame(world, elapsed, owed / Maths.STEP)
    end

    local function sweep()
        if world.now and world.now.ready and not world.now.paused then api:expire_footprints() end
    end

    -- An error in `map.ready` fails the whole map, and the fox mod raises one there if it cannot have F7 or its
    -- entities. So we take ours a frame later. Reading the models takes seconds, so the loading screen waits for that.
    api:on('map.ready', function()
        state = api:mod_state({})
        local finish_loading = world.try('the loading screen cannot wait', api.hold_loading, api)
        local is_populated = false
        api:on_frame(function()
            if is_populated then
                world.try('frame', frame)
                return
            end
            is_populated = true
            world.try('loading', populate)
            if finish_loading then finish_loading() end
        end)
        api:every(SWEEP_EVERY * 1000, function() world.try('pawprints', sweep) end)
        api:every(SAVE_EVERY * 1000, function()
            if #world.animals > 0 then world.try('save', save) end
        end)
    end)
    api:on('map.unloading', function() Places.tell_other_mods(world, {}) end)
end
