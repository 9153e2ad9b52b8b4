-- Turns the map's settings into animals: how many of each kind, in which herd and with which home.
-- A setting that cannot be used is logged, and we carry on without it.
local Land = require('wildlife.land')
local Maths = require('wildlife.maths')
local Settings = {}

local MOST_ANIMALS = 16 -- the game's limit, for all of a map's mods together
local DEFAULT_MOST, DEFAULT_RADIUS = 8, 1500
local SMALLEST_HERD = 3

local function within(value, low, high) return type(value) == 'number' and value >= low and value <= high end
local function is_place(value) return type(value) == 'table' and within(value.x, -1e7, 1e7) and within(value.y, -1e7, 1e7) end

local function whole(api, name, value, least, most)
    if within(value, least, most) then return math.floor(value) end
    if value ~= nil then api:log(('%s must be %d to %d, so it is ignored'):format(name, least, most)) end
end

local function read_home(api, number, habitat)
    local home = {}
    for _, side in ipairs({ 'forest', 'meadow' }) do
        local circle = habitat[side]
        if is_place(circle) and within(circle.radius, 100, 10000) then
            home[side] = circle
        else
            api:log(('the %s of habitat %d needs x, y and a radius of 100 to 10000'):format(side, number))
        end
    end
    local banks = habitat.crossing
    if type(banks) == 'table' and is_place(banks[1]) and is_place(banks[2]) then
        home.banks = home.forest and home.meadow and { forest = banks[1], meadow = banks[2] }
    elseif banks ~= nil then
        api:log(('the crossing of habitat %d needs two places with x and y'):format(number))
    end
    home.forest, home.meadow = home.forest or home.meadow, home.meadow or home.forest
    return home.forest and home
end

local function read_homes(world, habitats, saved)
    local homes = {}
    for number, habitat in ipairs(type(habitats) == 'table' and habitats or {}) do
        homes[#homes + 1] = read_home(world.api, number, type(habitat) == 'table' and habitat or {})
    end
    if #homes > 0 then return homes end
    -- The default is around the map's origin or, if that is not on the map, under the camera.
    local origin = { x = 0, y = 0 }
    local centre = not Land.holds(world, origin, DEFAULT_RADIUS) and (saved or world.now.camera) or origin
    world.default_home = Maths.circle(centre, DEFAULT_RADIUS)
    return { { forest = world.default_home, meadow = world.default_home } }
end

-- Kinds that herd together share one name. A loner has its own.
local function family(kind) return kind.life.herd or kind.name end

-- As foxconv.toml has it. Where that is silent, there are enough of each for a herd, as far as that makes no crowd.
local function usual_counts(kinds)
    local relatives, wanted, total = {}, {}, 0
    for _, kind in ipairs(kinds) do
        relatives[family(kind)] = (relatives[family(kind)] or 0) + (kind.life.young and 2 or 1)
        wanted[kind] = kind.life.count or 1
        total = total + wanted[kind]
    end
    for round = 2, SMALLEST_HERD do
        for _, kind in ipairs(kinds) do
            local usual = kind.life.herd and math.ceil(SMALLEST_HERD / relatives[family(kind)]) or #kinds == 1 and 2 or 1
            if not kind.life.count and round <= usual and total < DEFAULT_MOST then wanted[kind], total = round, total + 1 end
        end
    end
    return wanted
end

-- How many of each kind are wanted, and how many in all.
local function read_counts(api, options, kinds)
    local wanted, names = {}, {}
    if type(options.counts) == 'table' then
        local total = 0
        for _, kind in ipairs(kinds) do
            wanted[kind] = whole(api, 'counts.' .. kind.name, options.counts[kind.name], 0, MOST_ANIMALS) or 0
            total, names[kind.name] = total + wanted[kind], true
        end
        for name in pairs(options.counts) do
            if not names[name] then api:log(('counts names `%s`, but the mod has no such animal'):format(name)) end
        end
        if total > MOST_ANIMALS then api:log(('counts add up to %d, but the game allows %d'):format(total, MOST_ANIMALS)) end
        return wanted, MOST_ANIMALS
    elseif options.counts ~= nil then
        api:log('counts must give a number for each name, so it is ignored')
    end
    local count = whole(api, 'count', options.count, 1, MOST_ANIMALS)
    if not count then return usual_counts(kinds), MOST_ANIMALS end
    if count < #kinds then api:log(('count is %d, too few to show all %d kinds'):format(count, #kinds)) end
    for _, kind in ipairs(kinds) do wanted[kind] = kind.life.count == 0 and 0 or count end
    return wanted, count
end

-- Each herd, and each loner, gets the next home. A large family is split between the homes, each kind evenly.
local function form_herds(animals, homes)
    local heads, herds, ranks, dealt = {}, {}, {}, 0
    for _, animal in ipairs(animals) do
        if not animal.kind.life.young then heads[family(animal.kind)] = (heads[family(animal.kind)] or 0) + 1 end
    end
    for _, animal in ipairs(animals) do
        local kind = animal.kind
        local groups = kind.life.herd and Maths.clamp((heads[family(kind)] or 0) // (SMALLEST_HERD + 1), 1, #homes) or MOST_ANIMALS
        local key = family(kind) .. ' ' .. (ranks[kind] or 0) % groups
        ranks[kind] = (ranks[kind] or 0) + 1
        if not herds[key] then herds[key], dealt = { home = homes[dealt % #homes + 1], frights = {} }, dealt + 1 end
        animal.herd, animal.home = herds[key], herds[key].home
    end
end

-- In the order in which they are to be placed: the young last, so that none of them leads.
function Settings.animals(world, kinds, saved_home)
    local options = world.api:mapmod_options()
    local seed = whole(world.api, 'seed', options.seed, 1, 9999999) or 1
    local wanted, most = read_counts(world.api, options, kinds)
    local animals, young, number = {}, {}, 0
    for round = 1, most do -- the kinds take turns
        for _, kind in ipairs(kinds) do
            if round <= wanted[kind] and number < most then
                number = number + 1
                table.insert(kind.life.young and young or animals, { number = number, kind = kind, snow = 0,
                    label = ('animal %d (%s)'):format(number, kind.name), random = Maths.seed(world.id, seed * MOST_ANIMALS + number) })
            end
        end
    end
    table.move(young, 1, #young, #animals + 1, animals)
    form_herds(animals, read_homes(world, options.habitats, saved_home))
    return animals
end

return Settings
