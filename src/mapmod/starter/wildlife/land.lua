-- Where an animal may set foot. Asking the game is slow, so the land is surveyed in squares and remembered.
local Maths = require('wildlife.maths')
local Land = {}

local SQUARE = 200
local STEEPEST = math.tan(math.rad(35)) -- anything steeper is a cliff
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

-- The square at a place: its rise along `x` and `y`, its `slope`, and whether it touches a `piste`. Nil off the map.
function Land.square(world, place)
    local i, j = math.floor(place.x / SQUARE), math.floor(place.y / SQUARE)
    local key = i * ROW + j
    if not world.squares[key] then
        local a, b, c, d = corner(world, i, j), corner(world, i + 1, j), corner(world, i, j + 1), corner(world, i + 1, j + 1)
        if not (a and b and c and d) then return nil end
        local x, y = (b.z - a.z + d.z - c.z) / 2 / SQUARE, (c.z - a.z + d.z - b.z) / 2 / SQUARE
        world.squares[key] = { x = x, y = y, slope = math.sqrt(x * x + y * y), piste = a.piste or b.piste or c.piste or d.piste }
    end
    return world.squares[key]
end

-- The game raises an error if a paw leaves the map. A map is a rectangle, so two corners settle it.
function Land.holds(world, place, reach)
    return corner(world, math.floor((place.x - reach) / SQUARE), math.floor((place.y - reach) / SQUARE))
        and corner(world, math.ceil((place.x + reach) / SQUARE), math.ceil((place.y + reach) / SQUARE))
end

function Land.may_stand(world, kind, place)
    local square = Land.holds(world, place, kind.reach) and Land.square(world, place)
    return square and square.slope <= STEEPEST and not square.piste
end

-- An animal that finds itself on a piste or a cliff may go on, to get off it.
function Land.may_step(world, animal, place)
    local square = Land.holds(world, place, animal.kind.reach) and Land.square(world, place)
    local here = Land.square(world, animal)
    return square and square.slope <= math.max(STEEPEST, here.slope) and (not square.piste or here.piste or animal.crossing)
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
