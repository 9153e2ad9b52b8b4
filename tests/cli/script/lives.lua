-- Ten minutes in the life of one kind. `kind` is what the test knows of it: its `name` and `title`, its `home`, the
-- hours at which it is `awake` and `asleep`, its build record's `clips`, and whether it `herds`, `hunts` and `flies`.
local Game, Mountain, Watch = ...
local need, distance, share, playing = Watch.need, Watch.distance, Watch.share, Watch.playing
local TEN_MINUTES = Watch.TEN_MINUTES
local HEADS = 4
local lives = {}

local function home(kind) return kind.home == 'forest' and Mountain.FOREST or Mountain.MEADOW end
local function is_aloft(moment) return moment.clip == 'fly' or moment.height > 200 end

local function start(kind, setup)
    setup.options, setup.hour = Watch.options({ [kind.name] = HEADS }, kind.seed or 5), setup.hour or kind.awake
    if setup.piste == nil then setup.piste = true end
    return Game.load(setup)
end

-- Whatever else happens, it faces the way it goes, its paws hold, and it is on the ground unless it flies or leaps.
local function moves_truly(kind, game)
    for _, entity in ipairs(Watch.all_is_well(game, HEADS)) do
        local cycles, lengths = {}, {}
        for i = 2, #entity.poses do
            local from, to = entity.poses[i - 1], entity.poses[i]
            local clip, length = kind.clips[to.clip], distance(from, to)
            need(to.adapt == (clip.adapt == 0 and 0 or nil), 'the wrong adapt for %s', to.clip)
            need(length < 2500 * (to.time - from.time), '%s jumps %.0f cm in %s', entity.name, length, to.clip)
            if clip.stride and to.clip ~= 'bound' and from.clip == to.clip and length > 0 and to.seconds > from.seconds then
                local heading = math.deg(math.atan(to.y - from.y, to.x - from.x))
                need(math.abs((heading - to.yaw + 180) % 360 - 180) < 45, 'it does not face the way it goes')
                cycles[to.clip] = (cycles[to.clip] or 0) + (to.seconds - from.seconds) / entity.clips[to.clip].seconds
                lengths[to.clip] = (lengths[to.clip] or 0) + length
            end
        end
        for clip, count in pairs(cycles) do
            local ratio = lengths[clip] / count / kind.clips[clip].stride
            need(count < 10 or math.abs(ratio - 1) < 0.06, 'a cycle of %s covers %.2f strides', clip, ratio)
        end
        local is_grounded = function(moment) return math.abs(moment.height) < 15 or is_aloft(moment) end
        need(entity.rig or share(entity, is_grounded) == 1, '%s hangs in the air', entity.name)
        need(kind.clips.walk or kind.flies or Watch.travelled(entity) == 0, '%s slides without a walk', entity.name)
    end
    return game.entities
end

local function spread(entities)
    local total = 0
    for i, moment in ipairs(entities[1].track) do total = total + distance(moment, entities[2].track[i] or moment) end
    return total / #entities[1].track
end

function lives.feeds_and_rests_in_its_own_circle(kind)
    local game = start(kind, {}):run(TEN_MINUTES)
    local entities, rested, pounced = moves_truly(kind, game), 0, 0
    Watch.all_stay_in(game, home(kind))
    for _, entity in ipairs(entities) do
        local feeding = share(entity, playing('feed'))
        need(not kind.clips.walk or Watch.travelled(entity) > 1000, 'it hardly moves')
        need(not kind.clips.feed or kind.hunts or feeding > (kind.flies and 0.1 or 0.4), 'it feeds %.2f', feeding)
        need(not kind.hunts or feeding < 0.2, 'a hunter grazes')
        rested, pounced = rested + share(entity, playing('rest')), pounced + share(entity, playing('pounce'))
    end
    need(not kind.clips.rest or rested > 0 and rested < 0.35 * HEADS, 'they rest %.2f', rested / HEADS)
    need((pounced > 0) == (kind.hunts == true and kind.clips.pounce ~= nil), 'only a hunter pounces')
    if kind.clips.walk and not kind.flies then
        need((spread(entities) < 800) == (kind.herds == true), 'they are %.0f cm apart', spread(entities))
    end
end

function lives.sleeps_outside_its_hours(kind)
    local entities = moves_truly(kind, start(kind, { hour = kind.asleep }):run(TEN_MINUTES))
    for _, entity in ipairs(kind.clips.walk and entities or {}) do
        local asleep = share(entity, playing(kind.clips.sleep and 'sleep' or 'idle'))
        need(asleep > 0.8 and Watch.travelled(entity) < 1500, 'it sleeps %.2f of the time', asleep)
    end
end

function lives.flees_from_a_skier_and_comes_back(kind)
    local game = start(kind, {}):run(60)
    local first = game.entities[1]
    local x, y, nearest = first.x + 100, first.y, math.huge
    game:run(30, function(time) -- at 6 m a second, to where it stood
        game.people = { { x = x, y = y + math.max(0, 4000 - 600 * time) } }
        if time > 20 then nearest = math.min(nearest, is_aloft(first.track[#first.track]) and 1e9 or distance(first, game.people[1])) end
    end)
    game.people = {}
    moves_truly(kind, game:run(TEN_MINUTES - 90))
    if not (kind.clips.walk or kind.flies) then return end
    local flight = kind.flies and 'fly' or kind.clips.gallop and 'gallop' or kind.clips.trot and 'trot' or 'walk'
    need(share(first, playing(flight), game.seconds - TEN_MINUTES + 60) > 0, 'it never broke into a %s', flight)
    need(nearest > (kind.clips.trot and 1500 or 800), 'the skier is %.0f cm from it', nearest)
    for _, entity in ipairs(game.entities) do
        local is_home = Watch.within(home(kind), 150)
        need(share(entity, function(at) return is_aloft(at) or is_home(at) end, game.seconds - 240) == 1, 'it stays away')
    end
end

function lives.keeps_away_from_a_lift(kind)
    local game = start(kind, {}):run(30)
    game.lift = game.entities[1].x + 200
    moves_truly(kind, game:run(TEN_MINUTES - 30))
    for _, entity in ipairs(kind.clips.walk and game.entities or {}) do
        local near = share(entity, function(at) return math.abs(at.x - game.lift) < 1300 and not is_aloft(at) end, 200)
        need(near < 0.1, 'it is under the lift %.2f of the time', near)
        need(not kind.clips.trot or share(entity, playing('gallop')) == 0, 'a lift is no cause to gallop')
    end
end

-- It is chased about, and a snowstorm sends it from the meadow to the forest and back.
function lives.keeps_off_cliffs_and_pistes_except_to_cross(kind)
    local game = start(kind, { cliff = true, hour = kind.home == 'forest' and kind.outing or nil })
    game:run(TEN_MINUTES, function(time)
        game.heavy_snow = time > 150 and time < 370
        game.people = { time < 60 and { x = 5500 + 3000 * math.sin(time / 4), y = -3000 + time * 40 } or nil }
    end)
    for _, entity in ipairs(moves_truly(kind, game)) do
        local crossings, side = 0, nil
        for _, at in ipairs(entity.track) do
            if not is_aloft(at) then
                need(Mountain.degrees(game, at.x, at.y) < 42, 'it is on the cliff at %.0f, %.0f', at.x, at.y)
                if Mountain.is_piste(game, at.x) then
                    need(math.abs(at.y - Mountain.CROSSING[1].y) < 1200, 'it is on the piste at %.0f, %.0f', at.x, at.y)
                    need(kind.clips[at.clip].stride, 'it stops on the piste to %s', at.clip)
                end
                crossings, side = crossings + (side == (at.x < 0) and 1 or 0), at.x >= 0
            end
        end
        need(kind.flies or crossings == (kind.clips.gallop and 2 or 0), 'it crosses %d times', crossings)
    end
end

function lives.waits_for_the_piste_to_clear(kind)
    local game = start(kind, { hour = kind.home == 'forest' and kind.outing or nil })
    game.heavy_snow, game.people = true, { { x = -500, y = 600 } }
    game:run(TEN_MINUTES / 2)
    for _, entity in ipairs(game.entities) do
        need(kind.flies or share(entity, function(at) return Mountain.is_piste(game, at.x) end) == 0, 'it crossed')
    end
    game.people = {}
    for _, entity in ipairs(moves_truly(kind, game:run(TEN_MINUTES / 2))) do
        need(not kind.clips.trot or entity.x < 0, 'it never crossed')
    end
end

function lives.shakes_off_snow_and_bounds_through_it(kind)
    local game = start(kind, { heavy_snow = true, fresh_cm = 90 }):run(TEN_MINUTES / 2)
    game.heavy_snow = false
    for _, entity in ipairs(moves_truly(kind, game:run(TEN_MINUTES / 2))) do
        local white = share(entity, function(at) return at.snow > 0.3 end)
        need(kind.flies or (white > 0.05) == (entity.options.snow_textures ~= nil), 'it is white %.2f of the time', white)
        need(entity.snow == 0, 'the snow never melts')
        if entity.rig then
            need(entity.flakes > 0 and share(entity, function(at) return at.snow > 0.9 end) < 0.05, 'it never shakes')
            local bounds, walks, highest = share(entity, playing('bound')), share(entity, playing('walk')), 0
            for _, pose in ipairs(entity.poses) do highest = math.max(highest, pose.clip == 'bound' and pose.jump or 0) end
            need(bounds > 0 and highest > 10, 'it bounds %.2f and walks %.2f, %.0f cm high', bounds, walks, highest)
        end
    end
end

function lives.a_click_shows_a_card(kind)
    local game, doings = start(kind, {}), {}
    game:run(TEN_MINUTES, function()
        local card = game.entities[1].click()
        need(card.title == kind.title and card.properties[2].value:lower() == kind.home, 'the card of %s', card.title)
        doings[card.properties[1].value] = true
    end)
    need(next(doings, next(doings)) or not kind.clips.walk, 'the card never changes')
end

function lives.circles_overhead_if_it_can_fly(kind)
    local game = start(kind, { cliff = true }):run(TEN_MINUTES)
    for _, entity in ipairs(moves_truly(kind, game)) do
        local overhead, turned = share(entity, function(at) return at.height > 1200 end), 0
        for i = 2, #entity.track do
            local from, to = entity.track[i - 1], entity.track[i]
            local turn = (to.yaw - from.yaw + 180) % 360 - 180
            need(not is_aloft(to) or to.height > -15, 'it flies into the ground')
            if to.height > 1200 and turn * to.roll > 0 then turned = turned + turn end -- banking into the turn
        end
        if kind.flies then
            need(overhead > (kind.clips.walk and 0.1 or 0.99) and math.abs(turned) > 720, 'it is overhead %.2f', overhead)
            need(not kind.clips.walk or overhead < 0.7, 'it never lands')
        else
            need(share(entity, is_aloft) == 0, 'it flies without wings')
        end
    end
end

return lives
