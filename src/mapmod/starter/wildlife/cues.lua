-- The clips that foxconv.toml has play at certain times, such as a howl at night.
local Maths = require('wildlife.maths')
local Cues = {}

local NIGHT = { 20, 6 }
local ANSWERS_WITHIN = 3

-- `cues_at` holds the time from which each may play.
function Cues.start(animal)
    animal.cues_at = {}
    for _, cue in ipairs(animal.kind.cues) do animal.cues_at[cue.clip.name] = Maths.random(animal, 0.1, 1) * cue.every end
end

function Cues.due(world, animal, is_awake)
    local is_night = Maths.is_within(world.now.hour, NIGHT)
    for _, cue in ipairs(animal.kind.cues) do
        local is_time = cue.when == (is_night and 'night' or 'day') or cue.when == 'random' and is_awake
        if is_time and world.time >= animal.cues_at[cue.clip.name] and not cue.clip.airborne then return cue end
    end
end

-- At night, the rest of the herd joins in.
function Cues.mark_played(world, animal, cue)
    local name = cue.clip.name
    local is_first = world.time > (animal.herd.called_at or -math.huge) + cue.every / 2
    if cue.when == 'night' and is_first then
        animal.herd.called_at = world.time
        for _, mate in ipairs(animal.herd) do
            if mate.cues_at[name] then mate.cues_at[name] = world.time + Maths.random(animal, 0.5, ANSWERS_WITHIN) end
        end
    end
    animal.cues_at[name] = world.time + cue.every * Maths.random(animal, 0.7, 1.3)
end

-- One of those for an alarm: a gait to flee in if it `travels`, and else something to do on the spot.
function Cues.for_alarm(animal, travels)
    local choice, count = nil, 0
    for _, cue in ipairs(animal.kind.cues) do
        if cue.when == 'alarmed' and (cue.clip.stride ~= nil) == travels and not cue.clip.airborne then
            count = count + 1
            if Maths.random(animal, 0, count) < 1 then choice = cue end
        end
    end
    return choice
end

return Cues
