-- What an animal fears: people, running lifts and predators. A threat is a place with a `kind` and the `radius` within
-- which it is too near. One that is followed also has a `speed` and a `yaw`.
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Danger = {}

local NOTICED_FROM = 1.5 -- radii; the game reports people and lifts from there too
local MOST_FOLLOWED, SAME_SKIER_WITHIN, FASTEST_SKIER, FOLLOWED_FOR = 4, 1500, 2500, 2
local RUSHING, NEAR_MISS = 300, 600 -- a skier this fast, whose line passes this near, is coming at it
local PREDATOR_RADIUS, LYING_PREDATOR_RADIUS = 800, 450
local SMALLEST_PREDATOR, RIVAL = 0.6, 2 -- of its prey's stature, and of another hunter's
local REMEMBERED_FOR, MOST_REMEMBERED = 150, 6
local CALM_BEYOND = 1.2 -- radii

-- The game tells where the nearest person is, and not where they are going. Asking again where they were shows that.
local function follow(world, skier)
    local elapsed = world.now.seconds - skier.seen_at
    if elapsed < 0.09 then return end
    local expected = Maths.ahead(skier, skier.yaw, skier.speed * elapsed)
    local found = world.api:environment(expected.x, expected.y).disturbance
    if not found or found.kind ~= 'person' then return end
    local moved = Maths.distance(skier, found)
    if moved == 0 and elapsed < 0.6 then return end -- the game repeats an answer for half a second
    skier.speed = math.min(moved / elapsed, FASTEST_SKIER)
    skier.yaw = moved > 0 and Maths.bearing(skier, found) or skier.yaw
    skier.x, skier.y, skier.seen_at = found.x, found.y, world.now.seconds
end

function Danger.follow_skiers(world)
    for index = #world.skiers, 1, -1 do
        local skier = world.skiers[index]
        if world.time > skier.noticed_at + FOLLOWED_FOR or world.now.seconds > skier.seen_at + FOLLOWED_FOR then
            table.remove(world.skiers, index)
        else
            follow(world, skier)
        end
    end
end

local function skier_at(world, person)
    local nearest, least = nil, SAME_SKIER_WITHIN
    for _, skier in ipairs(world.skiers) do
        local distance = Maths.distance(skier, person)
        -- A report may be half a second old.
        if distance < least and distance < 300 + skier.speed then nearest, least = skier, distance end
    end
    if not nearest then
        nearest = { kind = 'person', x = person.x, y = person.y, radius = person.radius, speed = 0, yaw = 0, seen_at = world.now.seconds }
        if #world.skiers < MOST_FOLLOWED then table.insert(world.skiers, nearest) end
    end
    nearest.noticed_at = world.time
    return nearest
end

local function is_prey_of(animal, other)
    local hunter, prey = other.kind, animal.kind
    if hunter.life.feeds ~= 'hunt' or other.herd == animal.herd or other.aloft or #hunter.gaits == 0 then return false end
    return hunter.stature >= prey.stature * (prey.life.feeds == 'hunt' and RIVAL or SMALLEST_PREDATOR)
end

local function nearest_predator(world, animal)
    local nearest, least = nil, NOTICED_FROM
    for _, other in ipairs(world.animals) do
        if is_prey_of(animal, other) then
            local radius = other.down == 1 and LYING_PREDATOR_RADIUS or PREDATOR_RADIUS
            local radii = Maths.distance(animal, other) / radius
            if radii < least then nearest, least = { kind = 'predator', x = other.x, y = other.y, radius = radius }, radii end
        end
    end
    return nearest
end

-- The threat that an animal knows of just now. People count for more than predators.
function Danger.sense(world, animal)
    local seen = animal.here.disturbance
    if seen and seen.kind == 'person' then return skier_at(world, seen) end
    local predator = nearest_predator(world, animal)
    local is_under_lift = seen and seen.distance < seen.radius
    return is_under_lift and seen or predator or seen
end

-- How far a place is ahead of a moving threat, and to its right.
function Danger.offsets(threat, place)
    local aside, distance = math.rad(Maths.bearing(threat, place) - threat.yaw), Maths.distance(threat, place)
    return distance * math.cos(aside), distance * math.sin(aside)
end

function Danger.is_coming_at(threat, place)
    if (threat.speed or 0) < RUSHING then return false end
    local ahead, right = Danger.offsets(threat, place)
    return ahead > 0 and math.abs(right) < NEAR_MISS
end

-- A herd shuns the places where people have come too near, so that it does not go back to be frightened again.
function Danger.remember(world, herd, threat)
    if threat.kind ~= 'person' then return end
    table.insert(herd.frights, 1, { x = threat.x, y = threat.y, radius = threat.radius, ends = world.time + REMEMBERED_FOR })
    herd.frights[MOST_REMEMBERED + 1] = nil
end

-- Whether a place is far enough from all that for the animal to stay there. A predator leaves its prey in peace too.
function Danger.is_calm(world, animal, place)
    for _, fright in ipairs(animal.herd.frights) do
        if world.time < fright.ends and Maths.distance(fright, place) < fright.radius * CALM_BEYOND then return false end
    end
    for _, other in ipairs(world.animals) do
        local are_foes = is_prey_of(animal, other) or is_prey_of(other, animal) and not other.aloft
        if are_foes and Maths.distance(other.goal or other, place) < PREDATOR_RADIUS * NOTICED_FROM then return false end
    end
    local threat = Land.ask(world, place.x, place.y).disturbance
    return not threat or threat.distance > threat.radius * CALM_BEYOND
end

-- Whether nobody is near the straight way between two places.
function Danger.is_clear_of_people(world, from, to)
    local yaw, length = Maths.bearing(from, to), Maths.distance(from, to)
    local samples = Maths.clamp(math.ceil(length / 2000), 1, 4)
    for sample = 0, samples do
        local place = Maths.ahead(from, yaw, length * sample / samples)
        local threat = Land.ask(world, place.x, place.y).disturbance
        if threat and threat.kind == 'person' and threat.distance < threat.radius * CALM_BEYOND then return false end
    end
    return true
end

return Danger
