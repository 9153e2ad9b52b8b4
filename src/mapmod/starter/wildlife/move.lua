-- Takes an animal to its `goal`, around whatever is in the way, in the gait that suits its pace.
local Body = require('wildlife.body')
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Powder = require('wildlife.powder')
local Move = {}

local STEP = Maths.STEP
local PAW_SLIDE = 12 -- how fast a turn may drag a planted paw. So a large animal takes a wide arc
local FASTEST_TURN, WHEEL_RATE, POWDER_TURN_RATE = 90, 240, 60 -- in a fright it wheels about; powder hides its paws
local FLIGHT_ARC = 2 -- the radius of a turn at a run, in body lengths
local SLOWEST, SHARP_TURN_SPEED = 0.3, 0.55 -- of its walk
local TO_FULL_SPEED, GIVES_WAY_FOR = 0.7, 3
local DETOURS = { 0, 25, 50, 80, -25, -50, -80, 115, -115, 150 } -- its usual side first, so that it follows an edge
local HASTE, QUICKEST_CYCLE = 2, 0.2 -- an animal that lacks the gait for a pace plays its fastest one faster

-- `pace` is 1 for a walk, 2 for a trot and 3 for a gallop. A `gait` overrides it.
function Move.go(animal, goal, pace, gait)
    local gaits = animal.kind.gaits
    animal.goal, animal.heading, animal.pace, animal.backs_off = goal, nil, pace, 0
    animal.gait = gait or gaits[math.min(pace, #gaits)]
    local haste = not gait and pace > #gaits and Maths.clamp(animal.gait.seconds / QUICKEST_CYCLE, 1, HASTE) or 1
    animal.top_speed = animal.gait.speed * animal.tempo * haste
    animal.thrust = math.max(animal.top_speed, animal.speed) / TO_FULL_SPEED
end

-- How fast it turns when nothing is the matter.
function Move.turn_rate(kind) return math.min(FASTEST_TURN, math.deg(PAW_SLIDE / (kind.paw_radius or kind.length / 6))) end

local function turn_rate(animal)
    local calm = Move.turn_rate(animal.kind)
    if animal.is_urgent then
        local arc = math.deg(animal.speed / (FLIGHT_ARC * animal.kind.length))
        return animal.speed < animal.top_speed / 2 and WHEEL_RATE or Maths.clamp(arc, calm, WHEEL_RATE)
    end
    return Powder.is_deep(animal) and math.max(calm, POWDER_TURN_RATE) or calm
end

local function is_anyone_ahead(world, animal, yaw, length)
    for _, other in ipairs(world.animals) do
        local distance, gap = Maths.distance(animal, other), (animal.kind.length + other.kind.length) * 0.4
        if distance < math.min(length + gap, gap * 4) and other ~= animal and not other.aloft then
            local aside = math.abs(Maths.turn(yaw, Maths.bearing(animal, other)))
            if aside < 75 and distance * math.sin(math.rad(aside)) < gap * 0.7 then return true end
        end
    end
end

local function steer(world, animal)
    local straight = Maths.bearing(animal, animal.goal)
    local length = math.min(Maths.distance(animal, animal.goal), animal.top_speed + 2 * animal.kind.length + 100)
    for _, detour in ipairs(DETOURS) do
        local yaw = straight + detour * animal.hand
        if not is_anyone_ahead(world, animal, yaw, length) and Land.room(world, animal, yaw, length) >= length then
            if detour < 0 then animal.hand = -animal.hand end
            return yaw
        end
    end
    return straight
end

-- Slower in snow, slow enough for its arc to reach the goal, and in time to stop.
local function wanted_speed(world, animal, turn)
    local top, walk = animal.top_speed * Powder.slowing(animal), animal.kind.gaits[1].speed
    local distance = Maths.distance(animal, animal.goal)
    local room = math.min(Land.room(world, animal, animal.yaw, top ^ 2 / (2 * animal.thrust)), distance)
    local speed = math.min(top, math.sqrt(2 * animal.thrust * room))
    if animal.is_urgent then return math.max(walk * SLOWEST, math.min(speed, top * math.cos(math.rad(turn)))) end
    if animal.backs_off <= 0 and is_anyone_ahead(world, animal, animal.yaw, 0) then return 0 end
    local on_arc = math.rad(turn_rate(animal)) * distance / math.max(2 * math.abs(math.sin(math.rad(turn))), 0.01)
    local in_turn = math.abs(turn) > 60 and walk * SHARP_TURN_SPEED or math.abs(turn) > 25 and walk or top
    return math.max(math.min(walk * SLOWEST, top), math.min(speed, on_arc, in_turn))
end

-- Each change of gait is a fade, in which the legs are not their own. So it makes few, and finishes each.
local function gait_for(animal, wanted)
    local walk, own = animal.kind.gaits[1], animal.gait
    if animal.is_urgent or own.speed <= walk.speed then
        return animal.speed > own.speed * 2 and animal.clip.stride and not animal.clip.leap and animal.clip or own
    end
    if animal.fading > 0 and (animal.clip == own or animal.clip == walk) then return animal.clip end
    local change = math.sqrt(own.speed * walk.speed) * Powder.slowing(animal) * (animal.clip == own and 0.7 or 1)
    return math.max(wanted, animal.speed) > change and own or walk
end

-- At an edge that it cannot pass, it turns well away and keeps to that for `backs_off` centimetres. Steering afresh
-- would only lead it back.
local function back_off(world, animal)
    local length = animal.kind.length
    for aside = 30, 180, 30 do
        for _, yaw in ipairs({ animal.yaw + aside * animal.hand, animal.yaw - aside * animal.hand }) do
            if Land.may_step(world, animal, Maths.ahead(animal, yaw, 2)) and Land.room(world, animal, yaw, length) >= length then
                animal.heading, animal.backs_off = yaw, length * 0.7
                return
            end
        end
    end
end

-- Gives how far it went over the ground.
function Move.advance(world, animal, length)
    local place, z = Maths.ahead(animal, animal.yaw, length), animal.z
    if not Land.may_step(world, animal, place) then
        animal.speed = 0
        local is_as_meant = animal.heading and math.abs(Maths.turn(animal.yaw, animal.heading)) < 5
        if animal.goal and (is_as_meant or animal.backs_off <= 0) then back_off(world, animal) end
        return 0
    end
    animal.x, animal.y, animal.backs_off = place.x, place.y, animal.backs_off - length
    Land.sense(world, animal)
    return math.sqrt(length ^ 2 + (animal.z - z) ^ 2)
end

local function begin_leap(animal)
    local clip = animal.kind.plays.bound
    local landing = clip.seconds * clip.leap[2]
    Body.play(animal, clip, landing)
    animal.clock, animal.before.clock = landing, landing
    local length = math.min(clip.stride * (animal.is_urgent and 1.5 or 0.8), Maths.distance(animal, animal.goal))
    animal.leap = Powder.plan_leap(animal, length, animal.top_speed * Powder.slowing(animal))
    animal.leap_height = animal.leap.height
end

local function continue_leap(world, animal)
    local leap, clip = animal.leap, animal.kind.plays.bound
    local before = Powder.progress(leap, clip, leap.time)
    leap.time = leap.time + STEP
    local length, phase = Powder.progress(leap, clip, leap.time)
    animal.clock, animal.speed = phase * clip.seconds, (length - before) / STEP
    Move.advance(world, animal, length - before)
    if leap.time >= leap.gather + leap.flight then animal.leap, animal.speed = nil, 0 end
end

-- Gives whether it is moving. If not, the animal is free to play another clip.
function Move.step(world, animal)
    if not (animal.goal or animal.leap or animal.speed > 0) then return false end
    local may_steer = animal.backs_off <= 0 and Maths.every(world.steps + animal.number, 0.4) and not Land.is_busy(world)
    if animal.goal and (may_steer or not animal.heading) then animal.heading = steer(world, animal) end
    local turn = animal.heading and Maths.turn(animal.yaw, animal.heading) or 0
    local most = turn_rate(animal) * STEP
    local turned = Maths.clamp(turn * 0.5, -most, most)
    animal.yaw = animal.yaw + turned

    if not animal.leap and animal.goal and math.abs(turn) < 45 and Powder.is_deep(animal) then begin_leap(animal) end
    if animal.leap then
        continue_leap(world, animal)
        return true
    end
    local wanted = animal.goal and wanted_speed(world, animal, turn) or 0
    local old = animal.clip
    local gait = animal.goal and gait_for(animal, wanted) or old
    local is_held_up = wanted == 0 and animal.speed == 0 and math.abs(turn) < 5
    if is_held_up then animal.left = math.min(animal.left, GIVES_WAY_FOR) end
    if is_held_up or not gait.stride then
        animal.speed = 0
        return false
    end
    Body.play(animal, gait, old.stride and animal.clock / old.seconds % 1 * gait.seconds or 0)
    if animal.fading > 0 and not animal.faded_from.stride and not animal.is_urgent then
        wanted = wanted * (1 - animal.fading / animal.fade) -- it gets going as its legs do
    end
    animal.speed = Maths.approach(animal.speed, wanted, animal.thrust * STEP)
    -- One cycle a stride, so the paws do not slide. Turning on the spot takes steps too.
    local length = animal.speed > 0 and Move.advance(world, animal, animal.speed * STEP) or 0
    if length == 0 then length = math.rad(math.abs(turned)) * animal.kind.length / 6 end
    animal.clock = animal.clock + length / gait.stride * gait.seconds
    return true
end

function Move.has_arrived(animal)
    return not animal.leap and Maths.distance(animal, animal.goal) < math.max(animal.kind.length / 2, animal.speed * 3 * STEP)
end

return Move
