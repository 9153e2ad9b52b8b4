-- The card that a click on an animal opens.
local Card = {}

local EATERS = { graze = 'Grazer', browse = 'Browser', root = 'Digger', forage = 'Forager', hunt = 'Hunter', peck = 'Bird' }
local HOURS = { ['6 to 20'] = 'By day', ['17 to 7'] = 'From dusk to dawn', ['0 to 24'] = 'Day and night' }

local function title(kind)
    local name = (kind.species or kind.name):gsub('[_-]', ' '):gsub('^%l', string.upper)
    return #name > 96 and name:sub(1, 96):gsub('[\192-\255][\128-\191]*$', '') or name -- the game's limit, in whole letters
end

function Card.of(animal)
    local life, herd = animal.kind.life, animal.herd
    local leaders_life = (herd[1] or animal).kind.life
    local hours = ('%g to %g'):format(table.unpack(leaders_life.awake))
    return {
        title = life.title or title(animal.kind),
        subtitle = life.subtitle or EATERS[life.feeds] .. (#herd > 1 and (', in a group of %d'):format(#herd) or ''),
        note = life.note,
        properties = {
            { label = 'Now', value = animal.says },
            { label = 'Home', value = leaders_life.habitat == 'forest' and 'Forest' or 'Meadow' },
            { label = 'Awake', value = HOURS[hours] or 'From ' .. hours },
            { label = 'Height', value = ('%.0f cm'):format(animal.kind.height) },
        },
    }
end

return Card
