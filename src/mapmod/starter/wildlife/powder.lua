-- Fresh snow. The game lets an animal with a ground rig sink in it, and the script does the rest.
local Maths = require('wildlife.maths')
local Powder = {}

local SINKS, PAST_THE_LEGS = 0.85, 8 -- the game's rule: this share of the fresh snow, and no more than so far past the legs
local TOO_DEEP_TO_WALK, BELLY, LYING = 0.7, 0.9, 0.35 -- in leg heights
local DRAG = 0.8 -- how much longer a way takes for each leg height of snow
local GRAVITY, HIGHEST_JUMP = 980, 150
local IN_THE_AIR = 0.85 -- the share of a leap's length

local function depth(animal) return math.min((animal.here.fresh_cm or 0) * SINKS, animal.kind.stature + PAST_THE_LEGS) end

-- The share of its usual speed that is left.
function Powder.slowing(animal) return 1 / (1 + DRAG * math.min(depth(animal) / animal.kind.stature, 1.25)) end

function Powder.is_deep(animal) return animal.kind.plays.bound and depth(animal) > TOO_DEEP_TO_WALK * animal.kind.stature end

-- How far to raise it, so that the snow bears its body where the game would bury it.
function Powder.lift(animal)
    local leg = animal.kind.leg
    return leg and math.max(0, depth(animal) - leg * (BELLY + (LYING - BELLY) * animal.down)) or 0
end

-- One leap at a mean `speed`: it gathers itself for as long as that allows, and then flies as gravity has it.
function Powder.plan_leap(animal, length, speed)
    local clip, leg = animal.kind.plays.bound, animal.kind.leg
    local height = math.min(depth(animal) + leg / 8 + 3, HIGHEST_JUMP) - Powder.lift(animal)
    local flight = 2 * math.sqrt(2 * height / GRAVITY)
    local gather = math.max(clip.seconds * (1 - clip.leap[2]), length / speed - flight, animal.fading)
    return { length = length, height = height, flight = flight, gather = gather, time = 0 }
end

-- How far a leap has come by `time`, and the phase of the clip, which runs from one landing to the next.
function Powder.progress(leap, clip, time)
    local gathered = math.min(time / leap.gather, 1)
    local flown = Maths.clamp((time - leap.gather) / leap.flight, 0, 1)
    local landing = clip.leap[2]
    return leap.length * (gathered * (1 - IN_THE_AIR) + flown * IN_THE_AIR), landing + gathered * (1 - landing) + flown * landing
end

-- How high a leap has it at the time `clock` of its clip.
function Powder.jump(animal, clock)
    local clip = animal.clip
    if not clip.leap then return 0 end
    local span = clip.leap[2] - clip.leap[1]
    local t = (clock / clip.seconds % 1 - clip.leap[1]) / span
    local height = clip.stride and animal.leap_height or math.min(GRAVITY * (span * clip.seconds) ^ 2 / 8, animal.kind.leg)
    return math.max(0, 4 * t * (1 - t) * height)
end

return Powder
