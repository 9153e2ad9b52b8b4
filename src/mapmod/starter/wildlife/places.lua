-- Where an animal wants to be: in its circle, with its herd, over the crossing, or away from a threat.
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Places = {}

local OUTING = { day = { 15, 18 }, night = { 20, 23 } } -- the hours at which forest animals visit the meadow
local OTHER = { forest = 'meadow', meadow = 'forest' }
local TRIES = 12
local STRAY = 6000 -- how far from home a fright may take it
local BANK = 300 -- the radius of the place where it waits to cross
local PATIENCE = 2 -- after this many failed tries to get home, it takes the straight way, piste or not

-- The side of its home that it belongs on just now. Only an animal that can run ventures over a piste.
function Places.side(world, animal)
    local traits, hour = animal.kind.traits, world.now.hour
    if not animal.home.banks or #animal.kind.gaits < 2 then return traits.habitat end
    if world.now.heavy_snow then return 'forest' end
    local outing = OUTING[traits.nocturnal and 'night' or 'day']
    return hour >= outing[1] and hour < outing[2] and 'meadow' or traits.habitat
end

local function is_in(circle, place, margin) return Maths.distance(circle, place) <= circle.radius + (margin or 0) end

function Places.is_at_home(animal) return is_in(animal.home[animal.side], animal, animal.kind.length) end

function Places.is_in_range(world, animal, place)
    local forest, meadow = animal.home.forest, animal.home.meadow
    local way = Maths.distance(forest, place) + Maths.distance(place, meadow) - Maths.distance(forest, meadow)
    return way < 2 * (math.max(forest.radius, meadow.radius) + STRAY) and Land.holds(world, place, animal.kind.reach)
end

-- Herd mates stand closer than strangers do.
local function is_free(world, animal, place)
    for _, other in ipairs(world.animals) do
        local gap = (animal.kind.length + other.kind.length) * (other.herd == animal.herd and 0.6 or 1.5)
        if other ~= animal and not other.aloft and Maths.distance(place, other.goal or other) < gap then return false end
    end
    return true
end

-- A calm, free place in the circle that `suits`, if one turns up.
function Places.find(world, animal, circle, suits)
    for _ = 1, TRIES do
        local place = Maths.spot_in(circle, animal)
        if is_free(world, animal, place) and Land.may_stand(world, animal.kind, place) and (not suits or suits(place))
            and Land.is_calm(world, place) then
            return place
        end
    end
end

-- Where a follower should be: around the first of its herd.
function Places.herd_circle(animal)
    local leader = animal.herd[1]
    if not leader or leader == animal or leader.aloft then return nil end
    return Maths.circle(leader.goal or leader, 100 + 1.6 * animal.kind.length * math.sqrt(#animal.herd + 1))
end

-- A first place: with its herd, or anywhere at home, or else around it, since a piste may cover it all.
function Places.settle(world, animal)
    for _ = 1, 3 do animal.yaw = Maths.random(animal, 0, 360) end -- the first draws of near seeds are alike
    local home, herd = animal.home[Places.side(world, animal)], Places.herd_circle(animal)
    local place = herd and Places.find(world, animal, herd, function(spot) return is_in(home, spot) end)
    for wider = 0, STRAY, 200 do
        place = place or Places.find(world, animal, Maths.circle(home, home.radius + wider))
    end
    if not place then error('its habitat is off the map, or has no gentle, quiet ground', 0) end
    animal.x, animal.y = place.x, place.y
end

-- A place in the circle that it can walk straight to, without leaving home if it is there.
function Places.stroll(world, animal, circle)
    local home = Places.is_at_home(animal) and animal.home[animal.side]
    return Places.find(world, animal, home and home.radius < circle.radius and home or circle, function(place)
        local length = Maths.distance(animal, place)
        return (not home or is_in(home, place)) and length > animal.kind.length / 2
            and Land.room(world, animal, Maths.bearing(animal, place), length) >= length
    end)
end

-- The next leg of the way home, as an activity and its goal. Nothing if there is no calm way just now.
function Places.way_home(world, animal)
    local home, banks = animal.home[animal.side], animal.home.banks
    local near, far = banks and banks[OTHER[animal.side]], banks and banks[animal.side]
    local is_lost = animal.setbacks >= PATIENCE
    if banks and not is_lost and Maths.distance(animal, near) < Maths.distance(animal, far) then
        local bank = BANK + animal.kind.length * #animal.herd / 2
        if Maths.distance(animal, near) > bank * 1.5 then
            local place = Places.find(world, animal, Maths.circle(near, bank))
            if not place then animal.setbacks = animal.setbacks + 0.2 end -- the bank itself may be unfit
            return place and 'travel', place
        end
        if animal.activity ~= 'wait' or not Places.is_clear_of_people(world, animal, far) then return 'wait' end
        return 'cross', Maths.ahead(far, Maths.bearing(near, animal), Maths.distance(near, animal)) -- side by side
    end
    local herd = Places.herd_circle(animal)
    local place = herd and Places.find(world, animal, herd, function(spot) return is_in(home, spot) end)
        or Places.find(world, animal, home)
    if place and Places.is_clear_of_people(world, animal, place) then return is_lost and 'cross' or 'travel', place end
end

function Places.is_clear_of_people(world, from, to)
    local yaw = Maths.bearing(from, to)
    for length = 0, math.min(Maths.distance(from, to), STRAY), 1000 do
        local place = Maths.ahead(from, yaw, length)
        local threat = world.api:environment(place.x, place.y).disturbance
        if threat and threat.kind ~= 'lift' and threat.distance < threat.radius then return false end
    end
    return true
end

-- The nearest ground that is neither piste nor cliff, on the side of home if there is a choice.
function Places.verge(world, animal)
    local yaw = Maths.bearing(animal, animal.home[animal.side])
    for length = 300, STRAY, 300 do
        for _, aside in ipairs({ 0, 45, -45, 90, -90, 135, -135, 180 }) do
            local place = Maths.ahead(animal, yaw + aside, length)
            local beyond = Maths.ahead(place, yaw + aside, 100 + animal.kind.length)
            if Land.may_stand(world, animal.kind, place) and Land.may_stand(world, animal.kind, beyond) then return beyond end
        end
    end
end

-- Far from the threat, off the piste, and not needlessly far from home. Nothing if it is cornered.
function Places.refuge(world, animal, threat)
    local away, home = Maths.bearing(threat, animal), animal.home[animal.side]
    local length = math.max(1000, threat.radius * 1.5 - Maths.distance(threat, animal)) * Maths.random(animal, 1, 1.3)
    local function merit(place)
        return Maths.distance(place, threat) - 0.5 * math.max(0, Maths.distance(place, home) - home.radius)
    end
    local ways = {}
    for i, aside in ipairs({ 0, 25, -25, 50, -50, 80, -80 }) do
        ways[i] = { yaw = away + aside, hope = merit(Maths.ahead(animal, away + aside, length)) - i / 100 } -- no ties
    end
    table.sort(ways, function(a, b) return a.hope > b.hope end)
    local best, best_score = nil, -math.huge
    for _, way in ipairs(ways) do
        if way.hope <= best_score or best and Land.is_busy(world) then break end -- surveying is slow, so only while it may pay
        local room = Land.room(world, animal, way.yaw, length)
        local place = Maths.ahead(animal, way.yaw, room)
        local score = merit(place) - (Land.may_stand(world, animal.kind, place) and 0 or length)
        if room > 200 + animal.kind.length and score > best_score then best, best_score = place, score end
    end
    return best
end

return Places
