-- What an animal's body shows: its clip, the fade into the next one, lying down and getting up, and its tilt.
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Body = {}

local STEP = Maths.STEP
local FADE_SPEED = 170 -- the mean speed of the vertex that has farthest to go; at its fastest, 11 cm in a 30th of a second
local SHORTEST_FADE, LONGEST_FADE = 0.2, 1
local TO_SETTLE = 0.8 -- how long an animal without a `lie_down` clip takes to fit itself to the slope
local SPRINGS_UP, BOLTS_FROM = 2.5, 0.45 -- in a fright it gets up this much faster, and runs before it is quite up
local TILT_RATE = 30

Body.LONGEST_FADE = LONGEST_FADE

-- `fade` is how long the change takes, and `fading` how much of that is left.
function Body.play(animal, clip, clock)
    local old = animal.clip
    if old == clip then return end
    local length = old.fades[clip.name]
    if animal.fading > 0 then length = math.max(length, animal.faded_from.fades[clip.name] or 0) end
    animal.fade = Maths.clamp(length / FADE_SPEED, SHORTEST_FADE, LONGEST_FADE)
    animal.faded_from, animal.fading = old, animal.fade
    animal.clip, animal.clock, animal.before.clock = clip, clock, clock
end

-- `down` runs from 0, on its feet, to 1. Gives whether getting there keeps it from doing anything else.
function Body.change_posture(animal, lies, is_startled)
    local target, clip = lies and animal.kind.lies and 1 or 0, animal.kind.plays.lie_down
    if animal.down == target then return false end
    if not clip or animal.is_urgent and animal.down < BOLTS_FROM then
        animal.down = Maths.approach(animal.down, target, STEP / TO_SETTLE)
        return false
    end
    Body.play(animal, clip, animal.down * clip.seconds)
    if lies and animal.fading > animal.fade / 2 then return true end -- it stands square first
    animal.down = Maths.approach(animal.down, target, STEP * (is_startled and SPRINGS_UP or animal.tempo) / clip.seconds)
    animal.clock = animal.down * clip.seconds
    return true
end

-- An animal on its legs stays upright across a slope. One that lies or sits follows it.
function Body.lean(world, animal)
    local square, yaw = Land.square(world, animal), math.rad(animal.yaw)
    local cos, sin = math.cos(yaw), math.sin(yaw)
    local pitch = math.deg(math.atan(square.x * cos + square.y * sin))
    local share = #animal.kind.gaits > 0 and animal.down or 1
    local roll = share > 0 and share * math.deg(math.atan(square.x * sin - square.y * cos)) or 0
    animal.pitch = Maths.approach(animal.pitch or pitch, pitch, TILT_RATE * STEP)
    animal.roll = Maths.approach(animal.roll or roll, roll, TILT_RATE * STEP)
end

return Body
