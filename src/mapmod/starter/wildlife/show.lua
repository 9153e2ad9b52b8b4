-- Draws the animals, and the card that a click opens. A pose takes the game milliseconds, so poses are rationed.
local Maths = require('wildlife.maths')
local Show = {}

local POSES_A_FRAME = 2
local SHARE_OF_TIME = 0.25 -- of the game's thread, however many animals are near
local SECONDS_A_COST = 0.64e-6 -- a kind's `cost` counts its vertices and legs
local MOST_SAVED_UP = 0.01
local FASTEST, SLOWEST = 30, 0.5 -- poses a second
local NEAR, FAR = 1500, 15000 -- it is posed at the fastest within one, and at the slowest beyond the other
local PRINTS_WITHIN, EYES_WITHIN = 8000, 600 -- the game keeps only 256 prints, for all of its mods
local GRAVITY, HIGHEST_JUMP = 980, 150
local SHAKE_SECONDS = 1.6 -- the length of shake that the game times its flakes for

local EATERS = { graze = 'Grazer', browse = 'Browser', root = 'Digger', forage = 'Forager', hunt = 'Hunter', peck = 'Bird' }

local function card(animal)
    local kind, traits = animal.kind, animal.kind.traits
    local name = (kind.species or kind.name):gsub('[_-]', ' '):gsub('^%l', string.upper)
    if #name > 96 then name = name:sub(1, 96):gsub('[\192-\255][\128-\191]*$', '') end -- the game's limit, in whole letters
    return {
        title = name,
        subtitle = EATERS[traits.feeds] .. (#animal.herd > 1 and (', in a group of %d'):format(#animal.herd) or ''),
        properties = {
            { label = 'Now', value = animal.says },
            { label = 'Home', value = traits.habitat == 'forest' and 'Forest' or 'Meadow' },
            { label = 'Awake', value = traits.nocturnal and 'From dusk to dawn' or 'By day' },
            { label = 'Height', value = ('%.0f cm'):format(kind.height) },
        },
    }
end

local function between(animal, key, blend) return animal.before[key] + (animal[key] - animal.before[key]) * blend end

-- Moves it without posing it, which costs next to nothing. `view` keeps what the last pose found out.
local function place(animal, blend)
    local view = animal.view
    view.unplaced = 0
    view.handle:place(between(animal, 'x', blend), between(animal, 'y', blend), between(animal, 'z', blend) + view.lift,
        between(animal, 'yaw', blend), view.pitch or between(animal, 'pitch', blend), between(animal, 'roll', blend))
end

local function jump(animal, clock)
    local clip = animal.clip
    if not clip.leap then return 0 end
    local span = clip.leap[2] - clip.leap[1]
    local t = (clock / clip.seconds % 1 - clip.leap[1]) / span
    local height = math.min(GRAVITY * (span * clip.seconds) ^ 2 / 8, animal.kind.leg, HIGHEST_JUMP)
    return math.max(0, 4 * t * (1 - t) * height)
end

local function pose(world, animal, blend)
    local kind, clip, view = animal.kind, animal.clip, animal.view
    local is_first, dt = view.unposed == math.huge, math.min(view.unposed, 1)
    local x, y, z, clock = between(animal, 'x', blend), between(animal, 'y', blend), between(animal, 'z', blend), between(animal, 'clock', blend)
    view.unposed, view.unplaced = 0, 0
    if kind.options.snow_coat then
        view.handle:snow(animal.snow, clip == kind.plays.shake and animal.snow > 0 and clock / clip.seconds * SHAKE_SECONDS or nil)
    end
    if kind.options.aim_rig then
        local sight = animal.activity == 'watch' and animal.threat or view.distance < EYES_WITHIN and world.now.camera
        local at = sight or animal
        view.handle:look_at(at.x, at.y, at.z or z + kind.height, sight and 1 or 0, math.min(dt, 0.25))
    end
    if not clip.loop and (clip.stride or animal.aloft) then clock = clock % clip.seconds end
    -- `adapt` is 0 for a clip whose legs the game must leave alone. Otherwise it is absent, and the game decides.
    local posed = view.handle:pose(clip.name, clock, x, y, z, between(animal, 'yaw', blend),
        between(animal, 'pitch', blend), between(animal, 'roll', blend),
        { jump = jump(animal, clock), emit = not is_first and view.distance < PRINTS_WITHIN, dt = dt, adapt = clip.adapt })
    if kind.options.ground_rig and posed then view.lift, view.pitch = posed.z - z, posed.pitch end
end

function Show.spawn(world, animal)
    local kind = animal.kind
    local handle = world.api:spawn_animated(kind.model, kind.textures, kind.options)
    animal.view = { handle = handle, unposed = math.huge, distance = math.huge, lift = 0 }
    place(animal, 1)
    handle:inspect(function() return card(animal) end)
end

-- How often it deserves a pose. It may be more than it can have: then the nearer one goes first.
local function wanted_rate(animal, camera)
    local distance = camera and math.sqrt(Maths.distance(animal, camera) ^ 2 + (animal.z - camera.z) ^ 2) or NEAR
    animal.view.distance = distance
    if distance > FAR then return SLOWEST end
    local is_slow = animal.clip == animal.kind.plays.rest or animal.clip == animal.kind.plays.idle
    return FASTEST * NEAR / math.max(distance, 100) * (is_slow and 0.5 or 1)
end

function Show.frame(world, elapsed, blend)
    world.credit = math.min((world.credit or 0) + elapsed * SHARE_OF_TIME, MOST_SAVED_UP)
    for _, animal in ipairs(world.animals) do
        local view = animal.view
        view.unposed, view.unplaced, view.rate = view.unposed + elapsed, view.unplaced + elapsed, wanted_rate(animal, world.now.camera)
    end
    for _ = 1, POSES_A_FRAME do
        local neediest, most = nil, 0
        for _, animal in ipairs(world.animals) do
            local view = animal.view
            local is_due = view.unposed * math.min(view.rate, FASTEST) > 0.95
            if is_due and view.unposed * view.rate > most then neediest, most = animal, view.unposed * view.rate end
        end
        if not neediest or world.credit <= 0 then break end
        world.credit = world.credit - neediest.kind.cost * SECONDS_A_COST
        -- The game raises an error over a pawprint that strays a metre from its paw. The pose is made by then.
        world.try(neediest.label, pose, world, neediest, blend)
    end
    for _, animal in ipairs(world.animals) do
        local view = animal.view
        local is_due = view.unposed > 1.5 / FASTEST and view.unplaced > (view.distance > FAR and 0.2 or 0)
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
