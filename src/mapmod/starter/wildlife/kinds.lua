-- The kinds of animal. `foxconv pack` lists their files, sizes, clips and traits in Assets/animals.json.
local json = require('json')
local Kinds = {}

-- To give a kind other traits than its species has: wolf = { nocturnal = false, habitat = 'meadow' }
local TRAITS = {}
local DEFAULT_TRAITS = { feeds = 'forage', habitat = 'meadow', herds = false, nocturnal = false }

-- The words that pick a clip for each use, best first.
local WORDS = {
    idle = { 'idle', 'stand' },
    feed = { 'feed', 'eat', 'graz', 'peck' },
    sniff = { 'sniff' },
    rest = { 'rest', 'sleep', 'lie', 'lying', 'sitting_idle' },
    shake = { 'shake' },
    pounce = { 'pounce' },
    walk = { 'walk', 'hop', 'swim' },
    trot = { 'trot' },
    gallop = { 'gallop', 'run' },
    bound = { 'bound' },
    fly = { 'fly' },
}
-- Strides in heights, for a gait that was never measured.
local STRIDES = { walk = 0.8, trot = 1.4, gallop = 2.2, bound = 1.5 }
-- The part of a clip that is spent in the air. The script supplies the height.
local LEAPS = { bound = { 0, 0.65 }, pounce = { 0.32, 0.74 } }
local SHORTEST_CLIP = 0.2 -- anything shorter is only a pose
local TALLEST_POUNCER = 90

local function find_clip(kind, words)
    for _, word in ipairs(words) do
        local near
        for _, clip in ipairs(kind.clips) do
            if clip.stride or clip.seconds >= SHORTEST_CLIP then
                if clip.name == word then return clip end
                -- `eating`, but neither `death` nor `stand_up`
                near = near or (clip.loop and clip.name:find('%f[%a]' .. word) and clip)
            end
        end
        if near then return near end
    end
end

local function choose_clips(kind)
    local plays, is_taken = {}, {}
    for use, words in pairs(WORDS) do
        plays[use] = find_clip(kind, words)
        if plays[use] then is_taken[plays[use]] = true end
    end
    for _, clip in ipairs(kind.clips) do
        if not plays.idle and clip.loop and not clip.stride and not is_taken[clip] then plays.idle = clip end
    end
    plays.walk = plays.walk or plays.trot or plays.gallop
    plays.idle = plays.idle or plays.rest or plays.walk or kind.clips[1]
    plays.rest = plays.rest or plays.idle
    -- The game holds an animal with a ground rig to the ground, and lifts no other for a leap.
    if kind.options.ground_rig then plays.fly = nil else plays.bound, plays.pounce = nil, nil end
    if kind.height > TALLEST_POUNCER then plays.pounce = nil end
    for use, leap in pairs(LEAPS) do
        if plays[use] then plays[use].leap = leap end
    end
    return plays
end

-- Walk, trot and gallop, leaving out any that is no faster than the one before.
local function measure_gaits(kind)
    local gaits = {}
    for _, use in ipairs({ 'walk', 'trot', 'gallop', 'bound' }) do
        local clip = kind.plays[use]
        if clip then
            clip.stride = clip.stride or kind.height * STRIDES[use]
            clip.speed = clip.stride / clip.seconds
            if use ~= 'bound' and (#gaits == 0 or clip.speed > gaits[#gaits].speed) then gaits[#gaits + 1] = clip end
        end
    end
    return gaits
end

function Kinds.read(api)
    local kinds = json.decode(api:read_asset('Assets/animals.json')).animals
    for _, kind in ipairs(kinds) do
        local traits = {}
        for _, layer in ipairs({ DEFAULT_TRAITS, kind.traits or {}, TRAITS[kind.name] or {} }) do
            for key, value in pairs(layer) do traits[key] = value end
        end
        kind.traits, kind.plays = traits, choose_clips(kind)
        kind.gaits = measure_gaits(kind)
        -- A bird that only has its wings spread cannot be shown on the ground.
        kind.lands = not (kind.plays.fly and kind.plays.idle.airborne)
    end
    return kinds
end

return Kinds
