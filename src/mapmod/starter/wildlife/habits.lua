-- What an animal does, and what it does next. Start here to change their lives.
local Flight = require('wildlife.flight')
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Move = require('wildlife.move')
local Places = require('wildlife.places')
local Habits = {}

local STEP = Maths.STEP
local AWAKE = { day = { 6, 20 }, night = { 17, 7 } } -- from and to, in the game's hours
local SNOW_GATHERS, SNOW_MELTS, SHAKES_AT = 90, 240, 0.6 -- from bare to white and back; how white is too white
local GALLOPS_WITHIN = 0.75 -- of a person's radius. From farther off, and from a lift, it trots
local TROTS_BEYOND = 12 -- body lengths from its goal

-- Each `plays` a clip on the spot, or has a `pace`. With no `lasts`, it ends with its clip or at its goal.
local ACTIVITIES = {
    look = { says = 'Looking about', plays = 'idle', lasts = { 2, 6 } },
    feed = { says = 'Feeding', plays = 'feed', lasts = { 5, 15 } },
    sniff = { says = 'Following a scent', plays = 'sniff', lasts = { 2, 5 } },
    pounce = { says = 'Pouncing', plays = 'pounce' },
    shake = { says = 'Shaking off snow', plays = 'shake' },
    rest = { says = 'Resting', plays = 'rest', lasts = { 25, 50 } },
    sleep = { says = 'Sleeping', plays = 'rest', lasts = { 60, 130 } },
    watch = { says = 'On its guard', plays = 'idle', lasts = { 3, 7 } },
    wait = { says = 'Waiting to cross', plays = 'idle', lasts = { 2, 4 } },
    step = { says = 'Looking for food', pace = 1 },
    roam = { says = 'Wandering', pace = 1 },
    patrol = { says = 'Patrolling', pace = 2, needs = 'trot' },
    travel = { says = 'On its way', pace = 1 },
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

local function is_awake(world, animal)
    local hours = AWAKE[animal.kind.traits.nocturnal and 'night' or 'day']
    return (world.now.hour - hours[1]) % 24 < (hours[2] - hours[1]) % 24
end

local function begin(world, animal, name, goal, pace)
    local activity = ACTIVITIES[name]
    local clip = animal.kind.plays[activity.plays]
    animal.activity, animal.says, animal.crossing = name, activity.says, name == 'cross'
    animal.goal, animal.heading = goal, nil
    if activity.pace then
        local distance = Maths.distance(animal, goal)
        local is_far = name == 'travel' and #animal.kind.gaits > 1 and distance > TROTS_BEYOND * animal.kind.length
        Move.go(animal, goal, pace or is_far and 2 or activity.pace)
        local bound = animal.kind.plays.bound
        animal.left = 6 + 2 * distance / math.min(animal.top_speed, bound and bound.speed or math.huge) -- then it gives up
    elseif activity.lasts and (not clip or clip.loop) then
        animal.left = Maths.random(animal, activity.lasts[1], activity.lasts[2])
    else
        animal.left = clip.seconds / animal.tempo
    end
    if name == 'fly' then Flight.take_off(world, animal) end
end

local function choose(world, animal)
    local routine, plays = ROUTINES[is_awake(world, animal) and animal.kind.traits.feeds or 'drowsy'], animal.kind.plays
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
local function stroll(world, animal, name)
    local length = animal.kind.length
    local goal = name == 'step'
        and Places.stroll(world, animal, Maths.circle(Maths.ahead(animal, animal.yaw, length * 1.3), length * 0.8))
        or Places.stroll(world, animal, Places.herd_circle(animal) or Maths.circle(animal, length * (name == 'patrol' and 20 or 8)))
    begin(world, animal, goal and name or 'look', goal)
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
    if was == 'flee' then
        begin(world, animal, 'watch')
        animal.heading = Maths.bearing(animal, animal.threat) + 70 * animal.hand -- side on, ready to go again
        return
    end
    if animal.snow > SHAKES_AT and kind.plays.shake then return begin(world, animal, 'shake') end
    if Places.is_at_home(animal) then
        animal.setbacks = 0
    elseif kind.plays.fly then
        return begin(world, animal, 'fly')
    elseif kind.plays.walk and animal.wary <= 0 then
        local name, goal = Places.way_home(world, animal)
        if name then return begin(world, animal, name, goal) end
    end
    local herd = kind.plays.walk and Places.herd_circle(animal)
    local mates = herd and Maths.distance(animal, herd) > herd.radius * 1.3 and Places.stroll(world, animal, herd)
    if mates then return begin(world, animal, 'travel', mates) end
    local luck = Maths.random(animal, 0, 1)
    if was == 'sniff' and kind.traits.feeds == 'hunt' and kind.plays.pounce and luck < 0.35 then return begin(world, animal, 'pounce') end
    if was == 'pounce' and kind.plays.feed and luck < 0.5 then return begin(world, animal, 'feed') end
    local name = choose(world, animal)
    if ACTIVITIES[name].pace then stroll(world, animal, name) else begin(world, animal, name) end
end

local function flee(world, animal, threat, pace)
    local refuge = animal.kind.plays.walk and Places.refuge(world, animal, threat)
    animal.threat, animal.wary, animal.nerve = threat, Maths.random(animal, 25, 45), 2
    if animal.kind.plays.fly then return begin(world, animal, 'fly') end
    begin(world, animal, refuge and 'flee' or 'watch', refuge or nil, pace)
end

-- The game reports the nearest person or running lift from one and a half times its `radius`.
local function notice(world, animal)
    local threat, alarm = animal.here.disturbance, animal.alarm
    animal.alarm = nil
    if alarm and not (animal.aloft or animal.crossing) then return flee(world, animal, table.unpack(alarm)) end
    if not threat or animal.aloft or animal.nerve > 0 then return end
    local is_lift, is_near = threat.kind == 'lift', threat.distance < threat.radius
    if is_lift and (animal.crossing or animal.activity == 'wait' or animal.activity == 'travel') then return end
    if is_near then
        local pace = not is_lift and threat.distance < threat.radius * GALLOPS_WITHIN and 3 or 2
        if animal.crossing then return Move.go(animal, animal.goal, 3) end -- it is too late to turn back
        flee(world, animal, threat, pace)
        for _, mate in ipairs(animal.herd) do -- one bolts, and a moment later so do those near it
            if mate.activity ~= 'flee' and Maths.distance(mate, animal) < threat.radius then mate.alarm = { threat, pace } end
        end
    elseif animal.wary <= 0 and not animal.crossing then
        animal.threat, animal.wary = threat, is_lift and 120 or 12 -- it grows used to a lift
        begin(world, animal, 'watch')
        if animal.kind.plays.walk then animal.heading, animal.pace = Maths.bearing(animal, threat), 1 end
    end
end

function Habits.start(world, animal)
    animal.tempo, animal.hand = Maths.random(animal, 0.92, 1.08), animal.number % 2 * 2 - 1
    animal.speed, animal.thrust, animal.pace, animal.wary, animal.nerve, animal.setbacks = 0, 0, 1, 0, 0, 0
    animal.side = Places.side(world, animal)
    animal.aloft = animal.kind.plays.fly and (animal.aloft or not animal.kind.lands) or nil
    Land.sense(world, animal)
    begin(world, animal, animal.aloft and 'fly' or is_awake(world, animal) and 'look' or 'sleep')
    if animal.aloft then animal.z, animal.speed = animal.ring.z, animal.ring.speed else Move.lean(world, animal) end
    animal.clip = animal.kind.plays[ACTIVITIES[animal.activity].plays or 'fly']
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
    local clip = animal.kind.plays[ACTIVITIES[animal.activity].plays or 'idle']
    Move.play(animal, clip, 0)
    animal.clock = animal.clock + STEP * animal.tempo
    local phase = animal.clock / clip.seconds
    if animal.activity == 'shake' and phase > 0.4 then animal.snow = math.max(0, animal.snow - STEP * 3 / clip.seconds) end
    if clip.leap and phase > clip.leap[1] and phase < clip.leap[2] then Move.advance(world, animal, animal.kind.length * STEP) end
end

function Habits.step(world, animal)
    Habits.remember(animal)
    animal.wary, animal.nerve = animal.wary - STEP, animal.nerve - STEP
    if Maths.every(world.steps + animal.number, 0.5) then
        Land.sense(world, animal)
        if not Land.is_busy(world) then notice(world, animal) end
        local side = Places.side(world, animal)
        local must_move = side ~= animal.side or animal.here.trail and animal.kind.plays.walk and not animal.aloft
        if must_move and not animal.goal then animal.left = math.min(animal.left, Maths.random(animal, 0, 3)) end
        animal.side = side
    end
    if animal.kind.options.snow_textures then
        local gathers = animal.here.heavy_snow and not animal.aloft and animal.pace * animal.speed <= animal.kind.length
        animal.snow = Maths.clamp(animal.snow + STEP / (gathers and SNOW_GATHERS or -SNOW_MELTS), 0, 1)
    end

    local is_moving = true
    if animal.aloft then
        if Flight.step(world, animal) then begin(world, animal, 'look') end
    else
        is_moving = Move.step(world, animal)
        if not is_moving then play_on_the_spot(world, animal) end
        Move.lean(world, animal)
    end
    if animal.goal or animal.aloft or not is_moving then animal.left = animal.left - STEP end
    if Land.is_busy(world) then return end -- it decides in the next step
    if animal.goal and not animal.aloft and Move.has_arrived(animal) then
        decide(world, animal)
    elseif animal.left <= 0 then
        if animal.goal then animal.setbacks = animal.setbacks + 1 end
        decide(world, animal)
    end
end

return Habits
