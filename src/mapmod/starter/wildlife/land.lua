-- Where an animal may set foot. Asking the game is slow, so the land is surveyed in squares and remembered.
local Maths = require('wildlife.maths')
local Land = {}

local SQUARE = 200
local STEEPEST = math.tan(math.rad(35)) -- anything steeper is a cliff
local MARGIN = 25 -- what it keeps from the edge of a cliff or a piste
local ROW = 1 << 24
local BUSY = 24 -- places asked about in one step, besides those under the animals

function Land.forget(world) world.corners, world.squares, world.surveyed = {}, {}, 0 end

-- Whether this step has surveyed so much that whatever can wait should.
function Land.is_busy(world) return world.surveyed >= BUSY end

function Land.ask(world, x, y)
    world.surveyed = world.surveyed + 1
    return world.api:environment(x, y)
end

local function corner(world, i, j)
    local key = i * ROW + j
    if world.corners[key] == nil then
        local there = Land.ask(world, i * SQUARE, j * SQUARE)
        world.corners[key] = there.inside and { z = there.ground or there.z, piste = there.trail }
    end
    return world.corners[key]
end

local function square(world, i, j)
    local key = i * ROW + j
    if not world.squares[key] then
        local a, b, c, d = corner(world, i, j), corner(world, i + 1, j), corner(world, i, j + 1), corner(world, i + 1, j + 1)
        if not (a and b and c and d) then return nil end
        local x, y = (b.z - a.z + d.z - c.z) / 2 / SQUARE, (c.z - a.z + d.z - b.z) / 2 / SQUARE
        world.squares[key] = { x = x, y = y, slope = math.sqrt(x * x + y * y), piste = a.piste or b.piste or c.piste or d.piste }
    end
    return world.squares[key]
end

-- The square at a place: its rise along `x` and `y`, its `slope`, and whether it touches a `piste`. Nil off the map.
function Land.square(world, place) return square(world, math.floor(place.x / SQUARE), math.floor(place.y / SQUARE)) end

-- The steepest slope at or just beside a place, and whether there is piste.
local function hazards(world, place)
    local slope, piste = 0, false
    for i = math.floor((place.x - MARGIN) / SQUARE), math.floor((place.x + MARGIN) / SQUARE) do
        for j = math.floor((place.y - MARGIN) / SQUARE), math.floor((place.y + MARGIN) / SQUARE) do
            local found = square(world, i, j)
            if found then slope, piste = math.max(slope, found.slope), piste or found.piste end
        end
    end
    return slope, piste
end

-- The game raises an error if a paw leaves the map. A map is a rectangle, so two corners settle it.
function Land.holds(world, place, reach)
    return corner(world, math.floor((place.x - reach) / SQUARE), math.floor((place.y - reach) / SQUARE))
        and corner(world, math.ceil((place.x + reach) / SQUARE), math.ceil((place.y + reach) / SQUARE))
end

function Land.may_stand(world, kind, place)
    if not Land.holds(world, place, kind.reach) then return false end
    local slope, piste = hazards(world, place)
    return slope <= STEEPEST and not piste
end

-- An animal that finds itself on a piste or a cliff may go on, to get off it.
function Land.may_step(world, animal, place)
    if not Land.holds(world, place, animal.kind.reach) then return false end
    local slope, piste = hazards(world, place)
    if slope <= STEEPEST and not piste then return true end
    local own_slope, own_piste = hazards(world, animal)
    return slope <= math.max(STEEPEST, own_slope) and (not piste or own_piste or animal.crossing)
end

-- How far it can go straight on, up to `length`.
function Land.room(world, animal, yaw, length)
    local samples = math.ceil(length / (SQUARE / 3))
    for sample = 1, samples do
        if not Land.may_step(world, animal, Maths.ahead(animal, yaw, length * sample / samples)) then
            return length * (sample - 1) / samples
        end
    end
    return length
end

-- Looks at the ground under the animal.
function Land.sense(world, animal)
    animal.here = world.api:environment(animal.x, animal.y)
    if animal.here.trail then Land.square(world, animal).piste = true end -- it may be newer than the survey
    if not animal.aloft then animal.z = animal.here.z end
end

return Land
