-- Takes an animal to its `goal`, around whatever is in the way, in the gait that suits its speed.
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Move = {}

local STEP = Maths.STEP
local TURN_RATE, HASTY_TURN_RATE = 70, 170
local TO_FULL_SPEED = 0.7
local DETOURS = { 0, 25, 50, 80, -25, -50, -80, 115, -115, 150 } -- its usual side first, so that it follows an edge
local DEEP_SNOW = 0.8 -- fresh snow of this many leg heights is too deep to walk in
local HASTE, QUICKEST_CYCLE = 2, 0.2 -- an animal that lacks the gait for a pace plays its fastest one faster

function Move.play(animal, clip, clock)
    if animal.clip ~= clip then animal.clip, animal.clock, animal.before.clock = clip, clock, clock end
end

-- `pace` is 1 for a walk, 2 for a trot and 3 for a gallop.
function Move.go(animal, goal, pace)
    local gaits = animal.kind.gaits
    animal.goal, animal.heading, animal.pace = goal, nil, pace
    local gait = gaits[math.min(pace, #gaits)]
    local haste = pace > #gaits and Maths.clamp(gait.seconds / QUICKEST_CYCLE, 1, HASTE) or 1
    animal.top_speed = gait.speed * animal.tempo * haste
    animal.thrust = math.max(animal.top_speed, animal.speed) / TO_FULL_SPEED
end

local function is_anyone_ahead(world, animal, yaw, length)
    for _, other in ipairs(world.animals) do
        local distance, gap = Maths.distance(animal, other), (animal.kind.length + other.kind.length) * 0.4
        if other ~= animal and not other.aloft and distance < math.min(length + gap, gap * 4) then
            local aside = math.abs(Maths.turn(yaw, Maths.bearing(animal, other)))
            if aside < 75 and distance * math.sin(math.rad(aside)) < gap then return true end
        end
    end
end

local function steer(world, animal)
    local straight = Maths.bearing(animal, animal.goal)
    local length = math.min(Maths.distance(animal, animal.goal), animal.top_speed + animal.kind.length + 100)
    for _, detour in ipairs(DETOURS) do
        local yaw = straight + detour * animal.hand
        if not is_anyone_ahead(world, animal, yaw, length) and Land.room(world, animal, yaw, length) >= length then
            if detour < 0 then animal.hand = -animal.hand end
            return yaw
        end
    end
    return straight
end

-- Slower in a turn, and in time to stop.
local function wanted_speed(world, animal)
    local stop = animal.top_speed ^ 2 / (2 * animal.thrust)
    local room = math.min(Land.room(world, animal, animal.yaw, stop), Maths.distance(animal, animal.goal))
    local straightness = math.cos(math.rad(Maths.turn(animal.yaw, animal.heading)))
    local slowest = animal.kind.gaits[1].speed / 2
    return math.max(slowest, math.min(animal.top_speed * straightness, math.sqrt(2 * animal.thrust * room)))
end

local function gait_for(animal)
    local gaits = animal.kind.gaits
    for index = #gaits, 2, -1 do
        local change = math.sqrt(gaits[index].speed * gaits[index - 1].speed) * (animal.clip == gaits[index] and 0.85 or 1)
        if animal.speed > change then return gaits[index] end
    end
    return gaits[1]
end

-- Gives how far it went over the ground.
function Move.advance(world, animal, length)
    local place, z = Maths.ahead(animal, animal.yaw, length), animal.z
    if not Land.may_step(world, animal, place) then
        animal.speed, animal.heading = 0, animal.heading and animal.yaw + 60 * animal.hand
        return 0
    end
    animal.x, animal.y = place.x, place.y
    Land.sense(world, animal)
    return math.sqrt(length ^ 2 + (animal.z - z) ^ 2)
end

-- Gives whether it is moving. If not, the animal is free to play another clip.
function Move.step(world, animal)
    local kind, clip, bound = animal.kind, animal.clip, animal.kind.plays.bound
    local phase = animal.clock / clip.seconds % 1
    local is_in_the_air = clip == bound and phase < bound.leap[2]
    if animal.goal and (not animal.heading or Maths.every(world.steps + animal.number, 0.4) and not Land.is_busy(world)) then
        animal.heading = steer(world, animal)
    end
    local turn = animal.heading and Maths.turn(animal.yaw, animal.heading) or 0
    local most = (animal.pace > 1 and HASTY_TURN_RATE or TURN_RATE) * STEP
    local turned = Maths.clamp(turn * 0.4, -most, most)
    animal.yaw = animal.yaw + turned
    if not animal.goal and math.abs(turn) < 15 then animal.heading = nil end

    local is_deep = bound and (animal.here.fresh_cm or 0) > kind.leg * DEEP_SNOW
    if is_in_the_air or is_deep and animal.goal and math.abs(turn) < 45 then
        -- A leap cannot be slowed, so bounding has one speed. It starts with the paws down.
        Move.play(animal, bound, bound.seconds * 0.8)
        local rate = animal.pace > 1 and 1.3 or 1
        animal.speed, animal.clock = bound.speed * rate, animal.clock + STEP * rate
        Move.advance(world, animal, animal.speed * STEP)
        return true
    end
    if is_deep then animal.speed = 0 end
    animal.speed = Maths.approach(animal.speed, animal.goal and wanted_speed(world, animal) or 0, animal.thrust * STEP)
    if animal.speed == 0 and not animal.heading then return false end
    local gait = gait_for(animal)
    Move.play(animal, gait, clip.stride and phase * gait.seconds or 0)
    -- One cycle a stride, so the paws do not slide. Turning on the spot takes steps too.
    local length = animal.speed > 0 and Move.advance(world, animal, animal.speed * STEP) or 0
    if length == 0 then length = math.rad(math.abs(turned)) * kind.length / 3 end
    animal.clock = animal.clock + length / gait.stride * gait.seconds
    return true
end

function Move.has_arrived(animal)
    return Maths.distance(animal, animal.goal) < math.max(animal.kind.length / 3, animal.speed * 3 * STEP)
end

-- The game tilts an animal that has a ground rig. Of the others, only one that sits leans sideways too.
function Move.lean(world, animal)
    local square, yaw = Land.square(world, animal), math.rad(animal.yaw)
    local pitch = math.deg(math.atan(square.x * math.cos(yaw) + square.y * math.sin(yaw)))
    local roll = math.deg(math.atan(square.x * math.sin(yaw) - square.y * math.cos(yaw)))
    if #animal.kind.gaits > 0 then roll = 0 end
    animal.pitch, animal.roll = Maths.approach(animal.pitch or pitch, pitch, 3), Maths.approach(animal.roll or roll, roll, 3)
end

return Move
