-- The land of the stand-in game. It rises gently to the south. A piste runs down the middle, between a forest and a
-- meadow, and a cliff can be cut through the meadow. A game's `people` and `lift` disturb it as the real ones do.
local Mountain = {
    FOREST = { x = -5500, y = 0, radius = 2000 },
    MEADOW = { x = 5500, y = 0, radius = 2500 },
    CROSSING = { { x = -2200, y = 600 }, { x = 2200, y = 600 } },
    PISTE = 1500, -- half of its width
    CLIFF = { from = 600, to = 1200, west = 4000, east = 7000 },
}
local PERSON_RADIUS, LIFT_RADIUS, NOTICED_FROM, NOTICED_WITHIN_HEIGHT = 1800, 1400, 1.5, 800

local function ramp(value, from, to) return math.max(0, math.min(1, (value - from) / (to - from))) end

-- The cliff is a step of 9 m, which dies away to either side.
function Mountain.ground(game, x, y)
    local z, cliff = 100000 + y * (game.slope or 0.15) + 60 * math.sin(x / 900), Mountain.CLIFF
    if not game.cliff then return z end
    local middle = ramp(x, cliff.west - 3000, cliff.west) * ramp(x, cliff.east + 3000, cliff.east)
    return z + 900 * middle * (ramp(y, cliff.from, cliff.to) - ramp(y, cliff.to, cliff.to + 6000))
end

-- Of the top of the snow.
function Mountain.surface(game, x, y) return Mountain.ground(game, x, y) + 50 + game.fresh_cm end

function Mountain.degrees(game, x, y)
    local east = Mountain.ground(game, x + 10, y) - Mountain.ground(game, x - 10, y)
    local south = Mountain.ground(game, x, y + 10) - Mountain.ground(game, x, y - 10)
    return math.deg(math.atan(math.sqrt(east ^ 2 + south ^ 2), 20))
end

function Mountain.is_piste(game, x) return game.piste and math.abs(x) < Mountain.PISTE end

-- `game.lift` is the X of a lift that runs from north to south.
function Mountain.disturbance(game, x, y)
    local nearest, least = nil, 0
    local function consider(kind, place, radius)
        local distance = math.sqrt((x - place.x) ^ 2 + (y - place.y) ^ 2)
        local is_nearest = distance - radius * NOTICED_FROM < least
        if is_nearest and math.abs(Mountain.ground(game, place.x, place.y) - Mountain.ground(game, x, y)) <= NOTICED_WITHIN_HEIGHT then
            least = distance - radius * NOTICED_FROM
            nearest = { kind = kind, x = place.x, y = place.y, distance = distance, radius = radius }
        end
    end
    for _, person in ipairs(game.people) do consider('person', person, PERSON_RADIUS) end
    if game.lift then consider('lift', { x = game.lift, y = y }, LIFT_RADIUS) end
    return nearest
end

return Mountain
