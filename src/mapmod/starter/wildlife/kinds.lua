-- The kinds of animal. foxconv lists their files, sizes, clips and ways of life in Assets/animals.json.
local json = require('json')
local Kinds = {}

-- For a mod without a foxconv.toml: wolf = { awake = { 6, 20 }, habitat = 'meadow', herd = false, count = 2 }
local LIVES = {}

-- Strides in heights, for a gait that was never measured.
local STRIDES = { walk = 0.8, trot = 1.4, gallop = 2.2, bound = 1.5 }
-- The part of a clip that is spent in the air. The script supplies the height.
local LEAPS = { bound = { 0, 0.65 }, pounce = { 0.32, 0.74 } }
local TALLEST_POUNCER, SMALLEST_SOARER = 90, 50
local USUAL_CUE_GAP = 60

local function find_clips(kind)
    local by_name, plays, cues = {}, {}, {}
    for _, clip in ipairs(kind.clips) do
        local cue = kind.cues and kind.cues[clip.name]
        by_name[clip.name] = clip
        if cue then
            cue.clip, cue.every = clip, cue.every or USUAL_CUE_GAP
            cues[#cues + 1] = cue
        end
    end
    for use, name in pairs(kind.plays) do plays[use] = by_name[name] end
    if kind.height > TALLEST_POUNCER then plays.pounce = nil end
    for use, leap in pairs(LEAPS) do
        if plays[use] then plays[use].leap = leap end
    end
    kind.lies = plays.rest ~= nil and plays.rest ~= plays.idle
    plays.rest, plays.alert = plays.rest or plays.idle, plays.alert or plays.idle
    plays.sleep = plays.sleep or plays.rest
    plays.glide = plays.glide or plays.idle.airborne and plays.idle ~= plays.fly and plays.idle or nil
    kind.plays, kind.cues = plays, cues
end

-- Walk, trot and gallop, leaving out any that is no faster than the one before.
local function measure_gaits(kind)
    for use, heights in pairs(STRIDES) do
        local clip = kind.plays[use]
        if clip then clip.stride = clip.stride or kind.height * heights end
    end
    for _, clip in ipairs(kind.clips) do clip.speed = clip.stride and clip.stride / clip.seconds end
    local gaits = {}
    for _, use in ipairs({ 'walk', 'trot', 'gallop' }) do
        local clip = kind.plays[use]
        if clip and (#gaits == 0 or clip.speed > gaits[#gaits].speed) then gaits[#gaits + 1] = clip end
    end
    return gaits
end

-- Gives the kinds, and the mod's id.
function Kinds.read(api)
    local roster = json.decode(api:read_asset('Assets/animals.json'))
    for _, kind in ipairs(roster.animals) do
        for key, value in pairs(LIVES[kind.name] or {}) do kind.life[key] = value end
        find_clips(kind)
        kind.gaits = measure_gaits(kind)
        kind.stature = kind.leg or kind.height * 0.45 -- antlers and ears say little of an animal's size
        -- A bird that only has its wings spread cannot be shown on the ground.
        kind.lands = not (kind.plays.fly and kind.plays.idle.airborne)
        kind.soars = kind.plays.fly and kind.life.feeds ~= 'peck' and kind.height >= SMALLEST_SOARER or not kind.lands
    end
    return roster.animals, roster.id
end

function Kinds.is_nocturnal(kind) return kind.life.awake[1] > kind.life.awake[2] end

return Kinds
