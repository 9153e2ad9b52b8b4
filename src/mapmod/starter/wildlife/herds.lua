-- A herd is a list of animals, its leader first; a loner is a herd of one. It decides when to cross the piste.
local Danger = require('wildlife.danger')
local Kinds = require('wildlife.kinds')
local Maths = require('wildlife.maths')
local Herds = {}

local OUTING = { day = { 15, 18 }, night = { 20, 23 } } -- the hours at which forest animals visit the meadow
local QUIET_FOR, LONGEST_PATIENCE = 40, 600 -- how long the piste must have been empty. Each spoilt try doubles that
local WAITS_FOR_STRAGGLERS = 60

-- The side of its home that a leader wants to be on just now. Only one that can run or fly ventures over a piste.
function Herds.wish(world, leader)
    local kind = leader.kind
    if not leader.home.banks or #kind.gaits < 2 and not kind.plays.fly then return kind.life.habitat end
    if world.now.heavy_snow then return 'forest' end
    local is_out = Maths.is_within(world.now.hour, OUTING[Kinds.is_nocturnal(kind) and 'night' or 'day'])
    return is_out and 'meadow' or kind.life.habitat
end

function Herds.join(world, animal)
    local herd = animal.herd
    if #herd == 0 then
        herd.wish, herd.patience = animal.side, QUIET_FOR
        table.insert(world.herds, herd)
    end
    table.insert(herd, animal)
end

-- Whether it is to go to the bank, and wait there for the others.
function Herds.is_leaving(animal) return animal.herd.is_leaving and animal.side ~= animal.herd.wish end

-- They hear the piste from their home, and so never walk up to a busy one.
local function listen(world, home)
    if home.listened_at and world.time < home.listened_at + 0.9 then return end
    home.listened_at = world.time
    if not Danger.is_clear_of_people(world, home.banks.forest, home.banks.meadow) then home.busy_at = world.time end
end

local function plan(world, herd)
    listen(world, herd.home)
    herd.wish = Herds.wish(world, herd[1])
    local leavers, waiting = 0, 0
    for _, animal in ipairs(herd) do
        if animal.kind.plays.fly then animal.side = herd.wish end
        if animal.side ~= herd.wish and animal.kind.plays.walk then
            leavers, waiting = leavers + 1, waiting + (animal.activity == 'wait' and 1 or 0)
        end
    end
    local is_quiet = world.time - (herd.home.busy_at or 0) >= herd.patience
    if herd.is_leaving and not is_quiet then herd.patience = math.min(herd.patience * 2, LONGEST_PATIENCE) end
    herd.is_leaving = leavers > 0 and is_quiet
    herd.waits_since = waiting > 0 and (herd.waits_since or world.time) or nil
    if herd.is_leaving and waiting > 0 and (waiting == leavers or world.time > herd.waits_since + WAITS_FOR_STRAGGLERS) then
        herd.patience = QUIET_FOR
        for _, animal in ipairs(herd) do animal.may_cross = animal.activity == 'wait' end
    end
end

function Herds.step(world)
    for index, herd in ipairs(world.herds) do
        if herd.home.banks and Maths.every(world.steps + index, 1) then plan(world, herd) end
    end
end

return Herds
