-- Where an animal wants to be: in its circle, with its herd, over the crossing, or away from a threat.
local json = require('json')
local Danger = require('wildlife.danger')
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Places = {}

local TRIES = 12
local STRAY = 6000 -- how far from home a fright may take it
local BANK = 300 -- the radius of the place where it waits to cross
local PATIENCE = 2 -- after this many failed tries to get home, it takes the straight way, piste or not
local STRANGERS_GAP = 200 -- from the animals of other mods, at the start
local ACROSS = 80 -- the angle to a skier's line at which it runs out of their way

local function is_in(circle, place, margin) return Maths.distance(circle, place) <= circle.radius + (margin or 0) end

function Places.is_at_home(animal) return is_in(animal.home[animal.side], animal, animal.kind.length) end

-- The side of the crossing that it is on.
function Places.side_of(animal)
    local home = animal.home
    if not home.banks or Places.is_at_home(animal) then return animal.side end
    return Maths.distance(animal, home.banks.forest) < Maths.distance(animal, home.banks.meadow) and 'forest' or 'meadow'
end

function Places.is_in_range(world, animal, place)
    local forest, meadow = animal.home.forest, animal.home.meadow
    local way = Maths.distance(forest, place) + Maths.distance(place, meadow) - Maths.distance(forest, meadow)
    return way < 2 * (math.max(forest.radius, meadow.radius) + STRAY) and Land.holds(world, place, animal.kind.reach)
end

-- The game gives mods no way to see each other's animals. All that they share is the `json` module, so that is where
-- foxconv's mods note where theirs start. Should that ever change, each still draws other places than the next.
function Places.tell_other_mods(world, animals)
    local starts = {}
    for i, animal in ipairs(animals) do starts[i] = { x = animal.x, y = animal.y, length = animal.kind.length } end
    json.foxconv_starts = json.foxconv_starts or {}
    json.foxconv_starts[world.id or ''] = starts
end

local function is_clear_of_other_mods(world, animal, place)
    for id, starts in pairs(json.foxconv_starts or {}) do
        for _, start in ipairs(id ~= world.id and starts or {}) do
            if Maths.distance(start, place) < STRANGERS_GAP + (start.length + animal.kind.length) / 2 then return false end
        end
    end
    return true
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
            and Danger.is_calm(world, animal, place) then
            return place
        end
    end
end

-- Where a follower should be: around the first of its herd. The young keep closer.
function Places.herd_circle(animal)
    local leader = animal.herd[1]
    if not leader or leader == animal or leader.aloft or leader.side ~= animal.side then return nil end
    local length = (animal.kind.length + leader.kind.length) / 2
    return Maths.circle(leader.goal or leader, 100 + 1.6 * length * (animal.kind.life.young and 1.2 or math.sqrt(#animal.herd + 1)))
end

-- A first place: with its herd, or anywhere at home, or else around it, since a piste may cover it all.
function Places.settle(world, animal)
    for _ = 1, 3 do animal.yaw = Maths.random(animal, 0, 360) end -- the first draws of near seeds are alike
    local home, herd, place = animal.home[animal.side], Places.herd_circle(animal), nil
    local function is_clear(spot) return is_clear_of_other_mods(world, animal, spot) end
    for wider = 0, herd and 600 or -1, 200 do
        place = place or Places.find(world, animal, Maths.circle(herd, herd.radius + wider), function(spot)
            return is_in(home, spot, Places.is_at_home(animal.herd[1]) and 0 or STRAY) and is_clear(spot)
        end)
    end
    for wider = -400, STRAY, 200 do
        place = place or Places.find(world, animal, Maths.circle(home, home.radius + math.max(wider, 0)), is_clear)
    end
    if not place then error('its habitat is off the map, or has no gentle, quiet ground', 0) end
    animal.x, animal.y = place.x, place.y
end

-- A place in the circle that it can walk straight to, without leaving home if it is there. Turning takes room, so it
-- tries what lies ahead first, and stops short of its home's edge.
function Places.stroll(world, animal, circle)
    local home, length = Places.is_at_home(animal) and animal.home[animal.side], animal.kind.length
    for _, widest in ipairs({ 60, 180 }) do
        local found = Places.find(world, animal, home and home.radius < circle.radius and home or circle, function(place)
            local way, yaw = Maths.distance(animal, place), Maths.bearing(animal, place)
            return (not home or is_in(home, place, -math.min(length, home.radius / 3))) and way > length * 0.7
                and math.abs(Maths.turn(animal.yaw, yaw)) <= widest and Land.room(world, animal, yaw, way) >= way
        end)
        if found then return found end
    end
end

-- The next leg of the way to the crossing, as an activity and its goal. Nothing if there is no calm way just now.
function Places.way_to_bank(world, animal)
    local bank = Maths.circle(animal.home.banks[animal.side], BANK + animal.kind.length * #animal.herd / 2)
    if is_in(bank, animal, bank.radius / 2) or animal.setbacks >= PATIENCE then return 'wait' end
    local place = Places.find(world, animal, bank)
    if not place then animal.setbacks = animal.setbacks + 0.2 end -- the bank itself may be unfit
    return place and 'travel', place
end

-- On the far bank, so that a herd crosses side by side.
function Places.over_the_piste(animal, side)
    local near, far = animal.home.banks[animal.side], animal.home.banks[side]
    return Maths.ahead(far, Maths.bearing(near, animal), math.min(Maths.distance(near, animal), 2 * BANK))
end

-- As `way_to_bank`, for the way home.
function Places.way_home(world, animal)
    local home, herd = animal.home[animal.side], Places.herd_circle(animal)
    local place = herd and Places.find(world, animal, herd, function(spot) return is_in(home, spot) end)
        or Places.find(world, animal, home)
    if place and Danger.is_clear_of_people(world, animal, place) then return animal.setbacks >= PATIENCE and 'cross' or 'travel', place end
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

-- Nothing outruns a skier, so it runs across their line: to the side that it is on, or else to the one that it faces.
local function across(animal, threat)
    local _, right = Danger.offsets(threat, animal)
    if math.abs(right) < 50 then right = Maths.turn(threat.yaw, animal.yaw) end
    return threat.yaw + (right < 0 and -ACROSS or ACROSS)
end

-- Far from the threat, off the piste, and not needlessly far from home. Nothing if it is cornered.
function Places.refuge(world, animal, threat)
    local is_in_line, home = Danger.is_coming_at(threat, animal), animal.home[animal.side]
    local away = is_in_line and across(animal, threat) or Maths.bearing(threat, animal)
    local wanted = threat.radius * 1.5 - (is_in_line and threat.radius / 3 or Maths.distance(threat, animal))
    local length = math.max(threat.radius / 2, wanted) * Maths.random(animal, 1, 1.3)
    local function merit(place)
        if is_in_line then return math.abs(select(2, Danger.offsets(threat, place))) end
        return Maths.distance(place, threat) - 0.5 * math.max(0, Maths.distance(place, home) - home.radius)
    end
    local ways = {}
    for i, aside in ipairs({ 0, 25, -25, 50, -50, 80, -80, is_in_line and 180 or nil }) do
        local doubt = i / 100 + (aside == 180 and length * 0.8 or 0) -- no ties; and the far side is a last resort
        ways[i] = { yaw = away + aside, doubt = doubt, hope = merit(Maths.ahead(animal, away + aside, length)) - doubt }
    end
    table.sort(ways, function(a, b) return a.hope > b.hope end)
    local best, best_score = nil, -math.huge
    for _, way in ipairs(ways) do
        if way.hope <= best_score or best and Land.is_busy(world) then break end -- surveying is slow, so only while it may pay
        local room = Land.room(world, animal, way.yaw, length)
        local place = Maths.ahead(animal, way.yaw, room)
        local score = merit(place) - way.doubt - (Land.may_stand(world, animal.kind, place) and 0 or length)
        if room > 200 + animal.kind.length and score > best_score then best, best_score = place, score end
    end
    return best
end

return Places
