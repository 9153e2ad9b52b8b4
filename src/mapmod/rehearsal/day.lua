-- One day on the test slope, from dawn to dawn. It gives what the page replays.
local Game, Mountain, package, watchdog = ...
local FIRST_HOUR, SECONDS_AN_HOUR, FRAME, FRAMES_A_SAMPLE = 6, 60, 0.1, 5
local LIFTS_RUN, BLIZZARD = { 9, 16 }, { 18, 20 }
local TOP, BOTTOM, SKI_SPEED = 9000, -9000, 1000
local SKIERS_EVERY, OFF_PISTE_EVERY = 8, 45
local DEEPEST_POWDER, VISITS_FOR = 110, 20
local MOST_LINES = 40

local function habitat(y)
    return { forest = { x = -6000, y = y, radius = 2400 }, meadow = { x = 6000, y = y, radius = 2400 },
        crossing = { { x = -2200, y = y }, { x = 2200, y = y } } }
end

local day = { habitats = { habitat(-3200), habitat(3200) }, piste = Mountain.PISTE, first_hour = FIRST_HOUR,
    seconds_an_hour = SECONDS_AN_HOUR, sample_seconds = FRAME * FRAMES_A_SAMPLE, weather = {}, skiers = {},
    animals = {}, errors = {}, log = {} }

local noted, caught = {}, {}
local function note(list, line)
    if not noted[line] and #list < MOST_LINES then table.insert(list, line) end
    noted[line] = true
end

local function stop_if_stuck()
    if watchdog.has_run_out() then error('a script never finishes its frame, which would freeze the game', 0) end
end

-- A script may catch an error and carry on. It counts as one if the script logs it, as the starter does.
local function noting(ok, ...)
    stop_if_stuck()
    if not ok then caught.latest = tostring((...)) end
    return ok, ...
end

local game = Game.new({
    mods = { package }, piste = true, hour = FIRST_HOUR, options = { habitats = day.habitats },
    globals = { pcall = function(...) return noting(pcall(...)) end, xpcall = function(...) return noting(xpcall(...)) end },
    before_frame = watchdog.reset,
    on_error = function(_, line)
        if not watchdog.has_run_out() then note(day.errors, line) end
    end,
    on_log = function(_, line) note(caught.latest and line:find(caught.latest, 1, true) and day.errors or day.log, line) end,
    on_pose = function(_, entity)
        entity.played = entity.played or {}
        entity.played[entity.clip] = true
    end,
})

local function is_within(hours) return game.hour >= hours[1] and game.hour < hours[2] end

-- Most keep to the piste. Now and then one skis through the woods or over the meadow, at the next animal in turn.
local function send_skier(time, is_off_piste)
    local aim = is_off_piste and game.entities[#day.skiers % math.max(#game.entities, 1) + 1]
    local x = aim and aim.x and aim.x + 100 or (#day.skiers * 370 % 2000) - 1000
    table.insert(day.skiers, { x = math.floor(x), from = TOP, to = BOTTOM, starts = time, speed = SKI_SPEED })
end

local function set_the_scene(frame)
    local time, second = frame * FRAME, frame % 10 == 0 and frame // 10
    game.hour = (FIRST_HOUR + time / SECONDS_AN_HOUR) % 24
    game.heavy_snow = is_within(BLIZZARD)
    game.fresh_cm = game.heavy_snow and math.min(DEEPEST_POWDER, game.fresh_cm + FRAME) or math.max(2, game.fresh_cm - FRAME / 3)
    if second and is_within(LIFTS_RUN) and second % SKIERS_EVERY == 0 then send_skier(second, false) end
    if second and is_within(LIFTS_RUN) and second % OFF_PISTE_EVERY == 0 then send_skier(second, true) end
    game.people = {}
    for index = math.max(1, #day.skiers - 6), #day.skiers do
        local skier = day.skiers[index]
        local y = TOP - (time - skier.starts) * SKI_SPEED
        if y > BOTTOM then table.insert(game.people, { x = skier.x, y = y }) end
    end
    local visited = game.entities[math.floor(time / VISITS_FOR) % math.max(#game.entities, 1) + 1]
    if visited and visited.x then game.camera = { x = visited.x - 400, y = visited.y, z = visited.z + 200 } end
end

-- The first line of its card, or else its clip.
local function doing(entity)
    if not entity.click then return entity.clip or 'Standing' end
    local ok, card = pcall(entity.click)
    if not ok then note(day.errors, tostring(card)) end
    entity.title = ok and card.title or nil
    return ok and card.properties[1] and card.properties[1].value or entity.clip or 'Standing'
end

local function record(animal, entity)
    local activity, x, y = doing(entity), entity.x or 0, entity.y or 0
    if not animal.numbers[activity] then
        table.insert(animal.activities, activity)
        animal.numbers[activity] = #animal.activities
    end
    local height = (entity.z or 0) - Mountain.surface(game, x, y)
    for _, number in ipairs({ x / 10, y / 10, height / 10, (entity.yaw or 0) % 360, animal.numbers[activity] - 1 }) do
        table.insert(animal.track, math.floor(number + 0.5))
    end
end

local function sample()
    for index, entity in ipairs(game.entities) do
        day.animals[index] = day.animals[index] or { first_sample = #day.weather, track = {}, activities = {}, numbers = {} }
        record(day.animals[index], entity)
    end
    table.insert(day.weather, { snows = game.heavy_snow, powder = math.floor(game.fresh_cm) })
end

local function live()
    game:load()
    for frame = 0, math.floor(24 * SECONDS_AN_HOUR / FRAME) - 1 do
        set_the_scene(frame)
        game:frame(FRAME)
        stop_if_stuck()
        if frame % FRAMES_A_SAMPLE == 0 then sample() end
    end
    Game.encode(game.state) -- the game saves it as JSON
end

local ok, failure = pcall(live)
if watchdog.has_run_out() then failure = select(2, pcall(stop_if_stuck)) end
watchdog.stop()
if not ok then note(day.errors, tostring(failure)) end
for index, animal in ipairs(day.animals) do
    local entity = game.entities[index]
    animal.name, animal.title, animal.numbers, animal.clips, animal.played = entity.name, entity.title or entity.name, nil, entity.model.clip_names, {}
    for _, clip in ipairs(animal.clips) do
        if entity.played and entity.played[clip] then table.insert(animal.played, clip) end
    end
end
return Game.encode(day)
