-- Draws the animals. A pose takes the game milliseconds, so poses are rationed.
local Body = require('wildlife.body')
local Card = require('wildlife.card')
local Gaze = require('wildlife.gaze')
local Maths = require('wildlife.maths')
local Powder = require('wildlife.powder')
local Show = {}

local SHARE_OF_TIME, MOST_A_FRAME = 0.25, 0.01 -- of the game's thread, however many animals are near
local SECONDS_A_VERTEX = 0.64e-6
local LEGS_WITHIN, LEGS_UNDER = 1000, 3.6 -- the game bends legs only this near to the camera, and in less fresh snow than this
local FASTEST, SLOWEST = 30, 0.5 -- poses a second
local NEAR, FAR = 1800, 15000 -- it is posed at the fastest within one, and at the slowest beyond the other
local PRINTS_WITHIN = 8000 -- the game keeps only 256 prints, for all of its mods
local HIGHEST_JUMP = 150
local SHAKE_SECONDS = 1.6 -- the length of shake that the game times its flakes for

local function between(animal, key, blend) return animal.before[key] + (animal[key] - animal.before[key]) * blend end

-- Moves it without posing it, which costs next to nothing. `view` keeps what the last pose found out.
local function place(animal, blend)
    local view = animal.view
    view.unplaced = 0
    view.handle:place(between(animal, 'x', blend), between(animal, 'y', blend), between(animal, 'z', blend) + view.lift,
        between(animal, 'yaw', blend), view.pitch or between(animal, 'pitch', blend), between(animal, 'roll', blend))
end

-- The game has one length of fade for an animal, and takes our word for how much time has passed. So we overstate that
-- for a shorter fade.
local function fade_step(animal, elapsed)
    local view = animal.view
    if view.clip ~= animal.clip then
        view.clip, view.fade, view.faded = animal.clip, animal.fade, view.clip and 0 or 1
        return elapsed
    end
    if view.faded >= 1 then return elapsed end
    view.faded = view.faded + elapsed / view.fade
    return math.min(elapsed * Body.LONGEST_FADE / view.fade, 1)
end

local function pose(world, animal, blend)
    local kind, clip, view = animal.kind, animal.clip, animal.view
    local is_first, elapsed = view.unposed == math.huge, math.min(view.unposed, 1)
    local x, y, z = between(animal, 'x', blend), between(animal, 'y', blend), between(animal, 'z', blend)
    local clock, roll = math.max(0, between(animal, 'clock', blend)), between(animal, 'roll', blend)
    view.unposed, view.unplaced = 0, 0
    if kind.options.snow_coat then
        view.handle:snow(animal.snow, clip == kind.plays.shake and animal.snow > 0 and clock / clip.seconds * SHAKE_SECONDS or nil)
    end
    if kind.options.aim_rig then Gaze.aim(world, animal, elapsed) end
    if not clip.loop and (clip.stride or animal.aloft) then clock = clock % clip.seconds end
    local lift, height = Powder.lift(animal), Powder.jump(animal, clock)
    local jump = height > 0 and math.min(lift + height, HIGHEST_JUMP) or 0
    -- `adapt` is 0 for a clip whose legs the game must leave alone. Otherwise it is absent, and the game decides.
    local posed = view.handle:pose(clip.name, clock, x, y, z, between(animal, 'yaw', blend), between(animal, 'pitch', blend), roll,
        { jump = jump, emit = not is_first and view.distance < PRINTS_WITHIN, dt = fade_step(animal, elapsed), adapt = clip.adapt })
    if not (kind.options.ground_rig and posed) then return end
    -- The game poses an animal with a ground rig upright, and as deep as it sinks. Moving it afterwards corrects both.
    local raised = jump > 0 and 0 or lift
    view.lift, view.pitch = posed.z + raised - z, posed.pitch
    if raised > 0 or roll ~= 0 then place(animal, blend) end
end

function Show.spawn(world, animal)
    local kind = animal.kind
    kind.options.blend_duration = Body.LONGEST_FADE
    local handle = world.api:spawn_animated(kind.model, kind.textures, kind.options)
    animal.view = { handle = handle, unposed = math.huge, distance = math.huge, lift = 0, faded = 1, turn = 0, random = animal.random }
    place(animal, 1)
    handle:inspect(function() return Card.of(animal) end)
end

-- How often it deserves a pose. It may be more than it can have: then the nearer one gets more.
local function wanted_rate(animal, camera)
    local view, plays = animal.view, animal.kind.plays
    view.distance = camera and math.sqrt(Maths.distance(animal, camera) ^ 2 + (animal.z - camera.z) ^ 2) or NEAR
    if view.distance > FAR then return SLOWEST end
    local is_still = animal.clip == plays.rest or animal.clip == plays.sleep or animal.clip == plays.idle
    local is_fading = view.faded < 1 or view.clip ~= animal.clip
    return FASTEST * NEAR / math.max(view.distance, 100) * (is_fading and 2 or is_still and 0.5 or 1)
end

local function pose_seconds(animal)
    local bends = animal.view.distance < LEGS_WITHIN and animal.clip.adapt ~= 0 and (animal.here.fresh_cm or 0) < LEGS_UNDER
    return SECONDS_A_VERTEX * (bends and animal.kind.cost or animal.kind.vertices)
end

-- A pose is due in the frame that comes nearest to its time. Of those that are due, the one whose `turn` is lowest goes
-- first, and each pose puts its turn back by the wait that it deserves. So a shortage slows them all alike.
local function next_to_pose(world, elapsed)
    local found
    for _, animal in ipairs(world.animals) do
        local view = animal.view
        local is_due = view.unposed > 0 and (view.unposed + elapsed / 2) * math.min(view.rate, FASTEST) >= 1
        if is_due and (not found or view.turn < found.view.turn) then found = animal end
    end
    if found then
        local view = found.view
        world.turn = math.max(world.turn or 0, view.turn)
        view.turn = math.max(view.turn, world.turn - 1 / FASTEST) + 1 / math.max(view.rate, FASTEST / 5)
    end
    return found
end

function Show.frame(world, elapsed, blend)
    world.credit = math.min((world.credit or MOST_A_FRAME) + elapsed * SHARE_OF_TIME, MOST_A_FRAME)
    for _, animal in ipairs(world.animals) do
        local view = animal.view
        view.unposed, view.unplaced, view.rate = view.unposed + elapsed, view.unplaced + elapsed, wanted_rate(animal, world.now.camera)
    end
    while world.credit > 0 do
        local animal = next_to_pose(world, elapsed)
        if not animal then break end
        world.credit = world.credit - pose_seconds(animal)
        -- The game raises an error over a pawprint that strays a metre from its paw. The pose is made by then.
        world.try(animal.label, pose, world, animal, blend)
    end
    for _, animal in ipairs(world.animals) do
        local view = animal.view
        local is_due = view.unposed > 0.9 / FASTEST and view.unplaced > (view.distance > FAR and 0.2 or 0)
        if is_due and (animal.speed > 0 or animal.heading) then world.try(animal.label, place, animal, blend) end
    end
end

-- A map that loads paused still needs each animal's first pose.
function Show.pause(world, is_new)
    for _, animal in ipairs(is_new and world.animals or {}) do animal.view.handle:pause() end
    for _, animal in ipairs(world.animals) do
        if animal.view.unposed == math.huge then return world.try(animal.label, pose, world, animal, 1) end
    end
end

return Show
