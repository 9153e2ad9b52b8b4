-- What an animal does, and what it does next. Start here to change their lives.
local Body = require('wildlife.body')
local Cues = require('wildlife.cues')
local Danger = require('wildlife.danger')
local Flight = require('wildlife.flight')
local Herds = require('wildlife.herds')
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Move = require('wildlife.move')
local Places = require('wildlife.places')
local Powder = require('wildlife.powder')
local Habits = {}

local STEP = Maths.STEP
local SNOW_GATHERS, SNOW_MELTS, SHAKES_AT = 90, 240, 0.6 -- from bare to white and back; how white is too white
local GALLOPS_WITHIN = 0.75 -- of a threat's radius. From farther off, and from a lift, it trots
local TROTS_BEYOND = 12 -- body lengths from its goal
local SLOWEST_CROSSING = 120 -- an animal whose trot is slower gallops over a piste
local SOARS_FOR = 3 -- times as long as another bird stays up
local USED_TO = { person = 12, predator = 45, lift = 120 } -- how long it pays no heed after watching one

-- Each `plays` a clip on the spot, or has a `pace`. With no `lasts`, it ends with its clip or at its goal.
-- It breaks off one that is `idle` when something better comes up.
local ACTIVITIES = {
    look = { says = 'Looking about', plays = 'idle', lasts = { 2, 6 }, idle = true },
    feed = { says = 'Feeding', plays = 'feed', lasts = { 5, 15 }, idle = true },
    sniff = { says = 'Following a scent', plays = 'sniff', lasts = { 2, 5 }, idle = true },
    pounce = { says = 'Pouncing', plays = 'pounce' },
    shake = { says = 'Shaking off snow', plays = 'shake' },
    rest = { says = 'Resting', plays = 'rest', lasts = { 25, 50 }, lies = true, idle = true },
    sleep = { says = 'Sleeping', plays = 'sleep', lasts = { 60, 130 }, lies = true, idle = true },
    watch = { says = 'On its guard', plays = 'alert', lasts = { 3, 7 } },
    wait = { says = 'Waiting to cross', plays = 'alert', lasts = { 2, 4 } },
    cue = { lasts = { 3, 5 } }, -- a clip that foxconv.toml names
    step = { says = 'Looking for food', pace = 1 },
    roam = { says = 'Wandering', pace = 1 },
    patrol = { says = 'Patrolling', pace = 2, needs = 'trot' },
    travel = { says = 'On its way', pace = 1 },
    follow = { says = 'Following its herd', pace = 1 },
    cross = { says = 'Crossing', pace = 2 },
    flee = { says = 'Fleeing', pace = 2 },
    fly = { says = 'Circling', needs = 'fly', lasts = { 25, 60 } },
    land = { says = 'Landing', lasts = { 40, 40 } },
}

-- How likely each choice is, by the way it feeds. Outside its hours it is drowsy.
local CHOICES = { 'feed', 'step', 'look', 'sniff', 'roam', 'patrol', 'rest', 'sleep', 'fly' }
local ROUTINES = {
    graze = { feed = 12, step = 6, look = 2, roam = 1, rest = 0.3, fly = 0.6 },
    browse = { feed = 7, step = 4, look = 3, sniff = 1, roam = 2, rest = 0.3, fly = 1 },
    root = { feed = 6, step = 5, look = 1, sniff = 4, roam = 2, rest = 0.3, fly = 1 },
    forage = { feed = 3, step = 3, look = 3, sniff = 4, roam = 3, patrol = 0.5, rest = 0.3, fly = 2 },
    peck = { feed = 6, step = 7, look = 3, roam = 1, rest = 0.2, fly = 1.5 },
    hunt = { feed = 0.3, step = 1, look = 3, sniff = 4, roam = 4, patrol = 2, rest = 0.3, fly = 8 },
    drowsy = { sleep = 20, look = 2, step = 1, feed = 1 },
}

-- A herd keeps its leader's hours.
local function is_awake(world, animal) return Maths.is_within(world.now.hour, (animal.herd[1] or animal).kind.life.awake) end

local function set_out(animal, name, goal, pace, cue)
    local distance = Maths.distance(animal, goal)
    local gaits = animal.kind.gaits
    pace = pace or ACTIVITIES[name].pace
    if (name == 'travel' or name == 'follow') and distance > TROTS_BEYOND * animal.kind.length then pace = math.min(2, #gaits) end
    if name == 'cross' and gaits[3] and gaits[2].speed < SLOWEST_CROSSING then pace = 3 end
    Move.go(animal, goal, pace, cue and cue.clip)
    local speed = math.min(animal.top_speed, gaits[1].speed * 2) * Powder.slowing(animal)
    animal.left = 6 + 180 / Move.turn_rate(animal.kind) + 2 * distance / speed -- then it gives up
end

-- `cue` is one of the modder's clips, to play in place of the activity's own.
local function begin(world, animal, name, goal, pace, cue)
    local activity = ACTIVITIES[name]
    local clip = cue and cue.clip or animal.kind.plays[activity.plays]
    animal.activity, animal.crossing, animal.is_urgent = name, name == 'cross', name == 'flee'
    animal.says = cue and cue.says or activity.says or clip.name:gsub('_', ' '):gsub('^%l', string.upper)
    animal.goal, animal.heading, animal.spot_clip = goal, nil, not goal and clip or nil
    animal.restarts = clip and not clip.loop
    if activity.pace then
        set_out(animal, name, goal, pace, cue)
    elseif activity.lasts and (not clip or clip.loop) then
        animal.left = Maths.random(animal, activity.lasts[1], activity.lasts[2])
        if cue then animal.left = math.ceil(animal.left / clip.seconds) * clip.seconds / animal.tempo end
    else
        animal.left = clip.seconds / animal.tempo
    end
    if name == 'fly' then
        Flight.take_off(world, animal)
        if animal.kind.soars then animal.says, animal.left = 'Soaring', animal.left * SOARS_FOR end
    end
end

local function choose(world, animal)
    local routine, plays = ROUTINES[is_awake(world, animal) and animal.kind.life.feeds or 'drowsy'], animal.kind.plays
    local total, choice = 0, 'look'
    for _, name in ipairs(CHOICES) do
        local needs = ACTIVITIES[name].needs or ACTIVITIES[name].plays or 'walk'
        if routine[name] and plays[needs] and name ~= animal.activity then
            total = total + routine[name]
            if Maths.random(animal, 0, total) < routine[name] then choice = name end
        end
    end
    return choice
end

-- A step goes a little way ahead. A longer walk keeps a follower with its herd.
local function stroll(world, animal, name, cue)
    local length = animal.kind.length
    local goal = name == 'step'
        and Places.stroll(world, animal, Maths.circle(Maths.ahead(animal, animal.yaw, length * 1.5), length * 0.7))
        or Places.stroll(world, animal, Places.herd_circle(animal) or Maths.circle(animal, length * (name == 'patrol' and 20 or 8)))
    if goal then begin(world, animal, name, goal, nil, cue) else begin(world, animal, 'look') end
end

local function watch(world, animal) begin(world, animal, 'watch', nil, nil, Cues.for_alarm(animal, false)) end

local function play_cue(world, animal, cue)
    Cues.mark_played(world, animal, cue)
    if not cue.clip.stride then return begin(world, animal, 'cue', nil, nil, cue) end
    if animal.kind.plays.walk then stroll(world, animal, 'roam', cue) else begin(world, animal, 'look') end
end

-- Where it has to go, as an activity, its goal and perhaps a pace: to the crossing, home, or back to its herd.
local function errand(world, animal)
    if not animal.kind.plays.walk then return end
    if Herds.is_leaving(animal) then return Places.way_to_bank(world, animal) end
    if Places.is_at_home(animal) then
        animal.setbacks = 0
    elseif animal.wary <= 0 then
        local name, goal = Places.way_home(world, animal)
        if name then return name, goal end
    end
    local herd = Places.herd_circle(animal)
    local goal = herd and Maths.distance(animal, herd) > herd.radius * 1.3 and Places.stroll(world, animal, herd)
    local leader = animal.herd[1]
    if goal then return 'follow', goal, leader.goal and math.min(leader.pace, 2) or nil end
end

local function decide(world, animal)
    local kind, was = animal.kind, animal.activity
    if animal.aloft then
        local goal = kind.lands and Places.find(world, animal, Places.herd_circle(animal) or animal.home[animal.side])
        return begin(world, animal, goal and 'land' or 'fly', goal or nil)
    end
    if not Land.may_stand(world, kind, animal) then
        if kind.plays.fly then return begin(world, animal, 'fly') end
        local verge = kind.plays.walk and Places.verge(world, animal)
        if verge then return begin(world, animal, 'cross', verge) end
    end
    if was == 'flee' then return watch(world, animal) end
    if was == 'cross' then animal.side, animal.setbacks = Places.side_of(animal), 0 end
    if animal.snow > SHAKES_AT and kind.plays.shake then return begin(world, animal, 'shake') end
    if kind.plays.fly and not Places.is_at_home(animal) then return begin(world, animal, 'fly') end
    local cue = was ~= 'wait' and Cues.due(world, animal, is_awake(world, animal))
    if cue then return play_cue(world, animal, cue) end
    local name, goal, pace = errand(world, animal)
    if name then return begin(world, animal, name, goal, pace) end
    local luck = Maths.random(animal, 0, 1)
    if was == 'sniff' and kind.life.feeds == 'hunt' and kind.plays.pounce and luck < 0.35 then return begin(world, animal, 'pounce') end
    local has_found_food = was == 'pounce' and luck < 0.35 or was == 'sniff' and not kind.plays.pounce and luck < 0.15
    if has_found_food and kind.plays.feed then return begin(world, animal, 'feed') end
    name = choose(world, animal)
    if ACTIVITIES[name].pace then stroll(world, animal, name) else begin(world, animal, name) end
end

local function flee(world, animal, threat, pace)
    local was_fleeing = animal.activity == 'flee'
    animal.threat, animal.wary, animal.nerve = threat, Maths.random(animal, 25, 45), 2
    animal.is_dodging = Danger.is_coming_at(threat, animal)
    if animal.kind.plays.fly then return begin(world, animal, 'fly') end
    local refuge = animal.kind.plays.walk and Places.refuge(world, animal, threat)
    if refuge then
        begin(world, animal, 'flee', refuge, math.max(pace, was_fleeing and animal.pace or 0), Cues.for_alarm(animal, true))
    elseif animal.activity ~= 'watch' then
        watch(world, animal)
    end
end

-- One bolts, and a moment later so do those near it.
local function bolt(world, animal, threat, pace)
    if animal.activity ~= 'flee' then Danger.remember(world, animal.herd, threat) end
    flee(world, animal, threat, pace)
    for _, mate in ipairs(animal.herd) do
        local is_near = mate ~= animal and Maths.distance(mate, animal) < threat.radius
        if is_near and mate.activity ~= 'flee' and mate.nerve <= 0 then mate.alarm = { threat, pace } end
    end
end

local function notice(world, animal)
    local threat, alarm = Danger.sense(world, animal), animal.alarm
    animal.alarm = nil
    if alarm and not (animal.aloft or animal.crossing) then return flee(world, animal, table.unpack(alarm)) end
    if not threat then return end
    local radii, is_coming = Maths.distance(animal, threat) / threat.radius, Danger.is_coming_at(threat, animal)
    if animal.aloft then
        if animal.activity == 'land' and radii < 1 and threat.kind == 'person' then begin(world, animal, 'fly') end
        return
    end
    if animal.nerve > 0 and (animal.is_dodging or not is_coming) then return end
    local is_on_its_way = animal.crossing or animal.activity == 'wait' or animal.activity == 'travel' and Herds.is_leaving(animal)
    if threat.kind == 'lift' and animal.activity == 'travel' or threat.kind ~= 'person' and is_on_its_way then return end
    if animal.crossing then -- it is too late to turn back
        if radii < 1 or is_coming then Move.go(animal, animal.goal, 3) end
    elseif radii < 1 or is_coming then
        bolt(world, animal, threat, threat.kind ~= 'lift' and (radii < GALLOPS_WITHIN or is_coming) and 3 or 2)
    elseif animal.wary <= 0 and (threat.kind ~= 'predator' or animal.down == 0) then
        animal.threat, animal.wary = threat, USED_TO[threat.kind] or USED_TO.person
        watch(world, animal)
    end
end

-- Whether something has come up that it should not sit through.
local function is_called_away(world, animal)
    if animal.activity == 'wait' then return not Herds.is_leaving(animal) end
    if not ACTIVITIES[animal.activity].idle then return false end
    local must_move = animal.kind.plays.walk and (animal.here.trail or Herds.is_leaving(animal))
    return must_move or Cues.due(world, animal, is_awake(world, animal))
end

function Habits.start(world, animal)
    local kind = animal.kind
    animal.tempo, animal.hand = Maths.random(animal, 0.92, 1.08), animal.number % 2 * 2 - 1
    animal.speed, animal.thrust, animal.pace, animal.wary, animal.nerve, animal.setbacks = 0, 0, 1, 0, 0, 0
    animal.fade, animal.fading, animal.backs_off = 1, 0, 0
    animal.aloft = kind.plays.fly and (animal.aloft or not kind.lands) or nil
    Land.sense(world, animal)
    Cues.start(animal)
    begin(world, animal, animal.aloft and 'fly' or is_awake(world, animal) and 'look' or 'sleep')
    animal.down = animal.activity == 'sleep' and kind.lies and 1 or 0
    if animal.aloft then animal.z, animal.speed = animal.ring.z, animal.ring.speed else Body.lean(world, animal) end
    animal.clip = animal.spot_clip or kind.plays.fly
    animal.clock = Maths.random(animal, 0, animal.clip.seconds) -- so that a herd does not breathe as one
    animal.before = {}
    Habits.remember(animal)
end

-- The picture is drawn between the last two steps.
function Habits.remember(animal)
    local before = animal.before
    before.x, before.y, before.z, before.clock = animal.x, animal.y, animal.z, animal.clock
    before.yaw, before.pitch, before.roll = animal.yaw, animal.pitch, animal.roll
end

local function play_on_the_spot(world, animal)
    local clip = animal.spot_clip or animal.kind.plays.idle
    -- The game fades only between two clips. So one that plays twice running goes by way of another.
    if animal.restarts and animal.clip == clip and clip ~= animal.kind.plays.idle then return Body.play(animal, animal.kind.plays.idle, 0) end
    Body.play(animal, clip, 0)
    if animal.restarts then animal.clock, animal.before.clock, animal.restarts = 0, 0, false end
    animal.clock = animal.clock + STEP * animal.tempo
    local phase = animal.clock / clip.seconds
    if animal.activity == 'shake' and phase > 0.4 then animal.snow = math.max(0, animal.snow - STEP * 3 / clip.seconds) end
    if clip.leap and phase > clip.leap[1] and phase < clip.leap[2] then Move.advance(world, animal, animal.kind.length * STEP) end
end

-- Gives whether the time counts toward its activity, which it does not while it stops, lies down or gets up for that.
local function act(world, animal)
    if animal.aloft then
        if Flight.step(world, animal) then begin(world, animal, 'look') end
        return true
    end
    local lies = ACTIVITIES[animal.activity].lies and animal.speed == 0 and not animal.leap
    local is_startled = animal.is_urgent or animal.activity == 'watch'
    local is_busy = Body.change_posture(animal, lies, is_startled)
    local is_moving = not is_busy and Move.step(world, animal)
    if not (is_busy or is_moving) then play_on_the_spot(world, animal) end
    Body.lean(world, animal)
    return not is_busy and (animal.goal or not is_moving)
end

local function gather_snow(animal)
    local gathers = animal.here.heavy_snow and not (animal.aloft or animal.is_urgent)
    animal.snow = Maths.clamp(animal.snow + STEP / (gathers and SNOW_GATHERS or -SNOW_MELTS), 0, 1)
end

function Habits.step(world, animal)
    Habits.remember(animal)
    animal.wary, animal.nerve, animal.fading = animal.wary - STEP, animal.nerve - STEP, math.max(0, animal.fading - STEP)
    if Maths.every(world.steps + animal.number, 0.2) or animal.alarm or animal.here.disturbance then
        if animal.speed == 0 then Land.sense(world, animal) end -- moving does that
        if not Land.is_busy(world) then notice(world, animal) end
    end
    if Maths.every(world.steps + animal.number, 1) and is_called_away(world, animal) then
        animal.left = math.min(animal.left, Maths.random(animal, 0, 2))
    end
    if animal.may_cross and animal.activity == 'wait' then
        local goal = Places.over_the_piste(animal, animal.herd.wish)
        animal.side = animal.herd.wish
        begin(world, animal, 'cross', goal)
    end
    animal.may_cross = nil
    if animal.kind.options.snow_textures then gather_snow(animal) end

    if act(world, animal) then animal.left = animal.left - STEP end
    if Land.is_busy(world) or animal.leap then return end -- it decides in a later step
    if animal.goal and not animal.aloft and Move.has_arrived(animal) then
        decide(world, animal)
    elseif animal.left <= 0 then
        if animal.goal then animal.setbacks = animal.setbacks + 1 end
        decide(world, animal)
    end
end

return Habits
