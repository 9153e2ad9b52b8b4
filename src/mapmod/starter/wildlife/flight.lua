-- A bird in the air: it circles over its home, and comes down at its `goal` if it has one.
local Body = require('wildlife.body')
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Flight = {}

local STEP = Maths.STEP
local GRAVITY = 980
local CLIMB, SINK = 250, 450 -- a second
local GLIDE_PATH = 0.35 -- the height that it loses for each centimetre of its approach
local TURN_RATE, LANDING_TURN_RATE = 60, 200
local STEEPEST_BANK = 35
local FLAPS_FOR, SOARER_FLAPS_EVERY, GLIDER_FLAPS_EVERY = 2.5, 25, 4
local FLAPS_BELOW = 400 -- near the ground it works its wings
local RISES_WITHOUT_FLAPPING = 60

-- Larger birds fly faster, higher and in wider rings. The spruces are cleared at 15 m.
local function choose_ring(world, animal)
    local size, home = Maths.clamp(animal.kind.height / 60, 0.5, 1.5), animal.home[animal.side]
    local ring = Maths.circle(home, 2200 * size * Maths.random(animal, 0.8, 1.25))
    while ring.radius > 300 and not Land.holds(world, ring, ring.radius + 500) do ring.radius = ring.radius * 0.8 end
    ring.speed = math.min(700 + 300 * size, ring.radius * 0.7) * animal.tempo
    ring.hand, ring.z = (animal.herd[1] or animal).hand, animal.here.z
    for yaw = 0, 330, 30 do
        local place = Maths.ahead(ring, yaw, ring.radius)
        ring.z = math.max(ring.z, Land.ask(world, place.x, place.y).z or ring.z)
    end
    ring.z = ring.z + 1500 + 1000 * size * Maths.random(animal, 0.3, 1.2)
    return ring
end

function Flight.take_off(world, animal)
    animal.aloft, animal.goal, animal.heading, animal.ring = true, nil, nil, choose_ring(world, animal)
    animal.down = 0
    animal.pitch, animal.roll, animal.climb = animal.pitch or 0, animal.roll or 0, animal.climb or 0
end

-- Its yaw, speed, height and rate of turn.
local function course(animal)
    local ring, goal = animal.ring, animal.goal
    local inward = Maths.clamp((Maths.distance(ring, animal) / ring.radius - 1) * 120, -60, 80)
    local around = Maths.bearing(ring, animal) + (90 + inward) * ring.hand
    if not goal then return around, ring.speed, ring.z, TURN_RATE end
    local distance = Maths.distance(animal, goal)
    local z = math.min(ring.z, animal.here.z + distance * GLIDE_PATH)
    if animal.z > z + math.max(100, distance * GLIDE_PATH / 2) then return around, ring.speed, z, TURN_RATE end -- too high yet
    return Maths.bearing(animal, goal), Maths.clamp(distance, 120, ring.speed), z, distance < 600 and LANDING_TURN_RATE or TURN_RATE
end

-- A soaring bird flaps only to climb, and now and then. Without a clip for gliding, it holds its wings at their widest.
local function work_wings(world, animal)
    local kind, plays = animal.kind, animal.kind.plays
    local flaps_every = kind.soars and SOARER_FLAPS_EVERY or GLIDER_FLAPS_EVERY
    local glides = (kind.soars or plays.glide) and animal.climb < RISES_WITHOUT_FLAPPING and animal.z > animal.here.z + FLAPS_BELOW
        and (world.time + animal.number * 5) % flaps_every > FLAPS_FOR
    Body.play(animal, glides and plays.glide or plays.fly, 0)
    local advance = STEP * animal.tempo
    if glides and not plays.glide then
        local to_spread = ((plays.fly.spread or 0) - animal.clock + 1e-6) % plays.fly.seconds - 1e-6
        advance = Maths.clamp(to_spread, 0, advance)
    end
    animal.clock = animal.clock + advance
end

-- Gives whether it has landed.
function Flight.step(world, animal)
    local yaw, speed, z, turn_rate = course(animal)
    local turned = Maths.clamp(Maths.turn(animal.yaw, yaw) * 0.3, -turn_rate * STEP, turn_rate * STEP)
    animal.speed = Maths.approach(animal.speed, speed, 800 * STEP)
    local place = Maths.ahead(animal, animal.yaw + turned, animal.speed * STEP)
    if Land.holds(world, place, animal.kind.reach) then animal.x, animal.y = place.x, place.y end
    animal.yaw = animal.yaw + turned
    Land.sense(world, animal)
    animal.climb = Maths.approach(animal.climb, Maths.clamp((z - animal.z) * (animal.goal and 4 or 1), -SINK, CLIMB), 900 * STEP)
    animal.z = math.max(animal.z + animal.climb * STEP, animal.here.z + math.min(100, animal.speed / 6))

    local bank = math.deg(math.atan(animal.speed * math.rad(turned / STEP), GRAVITY))
    animal.roll = Maths.approach(animal.roll, Maths.clamp(bank, -STEEPEST_BANK, STEEPEST_BANK), 4)
    animal.pitch = Maths.approach(animal.pitch, math.deg(math.atan(animal.climb, animal.ring.speed)), 4)
    work_wings(world, animal)

    if animal.goal and Maths.distance(animal, animal.goal) < 40 and animal.z < animal.here.z + 40 then
        animal.aloft, animal.goal, animal.speed, animal.climb, animal.z = nil, nil, 0, 0, animal.here.z
        return true
    end
end

return Flight
