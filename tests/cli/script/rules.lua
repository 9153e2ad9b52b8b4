-- What the game's loader demands of any script, and what the settings mean. The mod holds all the test animals.
local Game, Mountain, Watch = ...
local need, options, distance, TEN_MINUTES = Watch.need, Watch.options, Watch.distance, Watch.TEN_MINUTES
local PEN = { x = 0, y = 0, radius = 1200 }
local rules = {}

local function camera_over(place, height)
    return { x = place.x, y = place.y, z = Mountain.surface({ fresh_cm = 0 }, place.x, place.y) + height }
end

function rules.the_fox_mod_keeps_f7_and_its_entities()
    local game = Game.load({ options = options(8, 1), foxes = 10 }):run(TEN_MINUTES)
    need(#game.entities == 6 and game.log:find('animal 8 .* is left out') and game.log:find('F7 is not'), game.log)
end

function rules.the_state_is_saved_every_30_seconds()
    local game = Game.load({ options = options(4, 1) }):run(TEN_MINUTES)
    need(game.saves >= 19 and game.saves <= 21, 'saved %d times', game.saves)
    need(game.expiries > 10, 'pawprints never expire')
end

function rules.animals_far_below_the_camera_are_seldom_posed()
    local game = Game.load({ options = options(8, 1, PEN), camera = camera_over(PEN, 50000) }):run(TEN_MINUTES)
    for _, entity in ipairs(game.entities) do
        need(#entity.poses < TEN_MINUTES, 'posed %.1f times a second from 500 m', #entity.poses / TEN_MINUTES)
    end
    Watch.all_is_well(game, 8)
end

function rules.near_animals_share_a_budget()
    local counts = options({ sheep = 4, fox = 4 }, 1, PEN)
    counts.count = 8 -- for the script of 0.1.0
    local game = Game.load({ options = counts, camera = camera_over(PEN, 300) }):run(TEN_MINUTES)
    local share = game.busy_seconds / TEN_MINUTES
    need(share < 0.26, 'poses take %.0f%% of the time', 100 * share)
    need(game.longest_frame < 0.025, 'a frame takes %.3f s', game.longest_frame)
    for _, entity in ipairs(Watch.all_is_well(game, 8)) do
        need(#entity.poses > 2 * TEN_MINUTES, '%s is starved: %d poses', entity.name, #entity.poses)
    end
end

-- The game reads a file to answer each question about a new place.
function rules.a_stampede_asks_little_of_the_game_in_any_frame()
    local game = Game.load({ options = options({ sheep = 16 }, 1), piste = true, cliff = true })
    game:run(TEN_MINUTES, function(time)
        game.people = { { x = Mountain.MEADOW.x + time // 60 * 300 - 1500, y = time % 60 * 800 - 10000 } }
    end)
    Watch.all_is_well(game, 16)
    need(game.most_probes <= 120, '%d places asked about in one frame', game.most_probes)
end

function rules.a_stray_pawprint_stops_nobody()
    local game = Game.load({ options = options(8, 1), stray_prints = true }):run(TEN_MINUTES)
    for _, entity in ipairs(game.entities) do
        need(entity.poses[#entity.poses].time > game.seconds - 3, '%s froze: %s', entity.name, game.log)
    end
    local _, lines = game.log:gsub('a pawprint is', '')
    need(lines >= 1 and lines <= 8, 'the error is logged %d times', lines)
end

function rules.no_animal_is_lifted_by_the_snow()
    local game = Game.load({ options = options(8, 1), heavy_snow = true }):run(TEN_MINUTES)
    local bare = 0
    for _, entity in ipairs(Watch.all_is_well(game, 8)) do
        need(not entity.is_lifted_by_snow, "%s is lifted by the snow's depth", entity.name)
        bare = bare + (entity.options.snow_textures and 0 or 1)
    end
    need(bare > 0, 'no animal here is without coats')
end

function rules.a_pause_stops_everything_and_a_save_resumes_it()
    local game = Game.load({ options = options(8, 7521), heavy_snow = true, hour = 19 }):run(150)
    game:frame(30) -- a stall
    game:run(150)
    game.paused = true -- from here, the stand-in raises on any motion
    game:run(60)
    local reloaded = Game.load({ options = game.options, saved = game.saved, paused = true, hour = 19 }):run(5)
    local before = {}
    for i, entity in ipairs(Watch.all_is_well(game, 8)) do
        local again = reloaded.entities[i]
        need(entity.silent and #again.poses == 1, '%s is not silent, or not shown once', entity.name)
        need(distance(entity, again) < 150 and math.abs(entity.snow - again.snow) < 0.1, '%s was not saved', entity.name)
        before[i] = { x = entity.x, y = entity.y }
    end
    game.paused, reloaded.paused = false, false
    game:frame(1 / 20)
    for i, entity in ipairs(game.entities) do need(distance(entity, before[i]) < 150, 'it leapt after the pause') end
    Watch.all_is_well(reloaded:run(300), 8)
end

function rules.the_seed_decides_and_the_frame_rate_does_not()
    local function ending(seed, frames_a_second)
        local game = Game.load({ options = options(8, seed), paused = true })
        game.paused = false
        for _ = 1, 60 * frames_a_second do game:frame(1 / frames_a_second) end
        game:frame(0.01)
        game.paused = true
        return game:run(31).saved
    end
    need(ending(1, 100) == ending(1, 10) and ending(1, 10) ~= ending(2, 10), 'the stories differ')
end

function rules.a_habitat_over_the_edge_of_the_map()
    local corner, map = { x = 1700, y = -1700, radius = 1200 }, { -2000, -2000, 2000, 2000 }
    local game = Game.load({ options = options(8, 9999999, corner), map = map, hour = 18 }) -- all are awake
    game:run(TEN_MINUTES, function(time) game.people = { time % 120 > 110 and { x = 0, y = 0 } or nil } end)
    for _, entity in ipairs(Watch.all_is_well(game, 8)) do
        need(entity.name == 'slug' or Watch.travelled(entity) > 500, '%s got stuck', entity.name)
    end
    game = Game.load({ options = options(1, 1, { x = 30000, y = 0, radius = 500 }), map = map })
    game.press_f7()
    need(#game.entities == 0 and game.log:find('its habitat is off the map'), game.log)
end

function rules.the_smallest_habitat()
    local game = Game.load({ options = options(8, 1, { x = 0, y = 0, radius = 100 }) }):run(TEN_MINUTES)
    Watch.all_is_well(game, 8)
    Watch.all_stay_in(game, { x = 0, y = 0, radius = 2500 }) -- the fox and its prey keep apart
end

function rules.a_map_sets_counts_by_kind()
    local function census(counts)
        local game, found = Game.load({ options = options(counts, 1) }):run(5), {}
        for _, entity in ipairs(game.entities) do found[entity.name] = (found[entity.name] or 0) + 1 end
        return found, #game.entities, game.log
    end
    local found, total, log = census({ sheep = 9, fox = 2, hare = 5, crow = 0 })
    need(found.sheep == 9 and found.fox == 2 and found.hare == 5 and total == 16 and log == '', log)
    found, total, log = census({ sheep = 16, fox = 1, yeti = 2 })
    need(found.fox == 1 and total == 16 and log:find('add up to 17') and log:find('`yeti`'), log)
    found, total, log = census(16)
    need(found.slug >= 2 and total == 16 and log == '', log)
    found, total, log = census(nil)
    need(found.slug and found.eagle and found.sheep and total == 8 and log == '', log)
end

function rules.missing_or_bad_settings()
    local game = Game.load({}):run(60)
    need(game.log == '', game.log)
    Watch.all_stay_in(game, { x = 0, y = 0, radius = 1500 })

    local camera = { x = 20000, y = 30000, z = 109000 }
    game = Game.load({ map = { 0, 0, 90000, 90000 }, camera = camera }):run(60)
    game = Game.load({ map = game.map, saved = game.saved, camera = { x = 70000, y = 70000, z = 0 } }):run(5)
    Watch.all_stay_in(game, { x = camera.x, y = camera.y, radius = 1500 })

    local habitats = { { forest = { x = 1 }, meadow = Mountain.MEADOW, crossing = 'here' }, 7 }
    game = Game.load({ options = { count = 'many', counts = 3, seed = -1, habitats = habitats } }):run(10)
    Watch.all_stay_in(game, Mountain.MEADOW)
    for _, part in ipairs({ 'count must', 'counts must', 'seed must', 'forest of habitat 1', 'crossing of habitat 1' }) do
        need(game.log:find(part) and #game.entities > 0, game.log)
    end
end

function rules.a_save_from_before_the_map_changed()
    local moved = { x = 20000, y = 20000, radius = 2000 }
    local saved = Game.load({ options = options(6, 1) }):run(30).saved
    local game = Game.load({ options = options(8, 1, moved), saved = saved }):run(30)
    Watch.all_is_well(game, 8)
    Watch.all_stay_in(game, moved)
end

function rules.f7_visits_each_animal_and_a_near_one_glances_about()
    local game = Game.load({ options = options({ fox = 3 }, 1), paused = true, hour = 2 })
    for visit = 0, 4 do
        game.press_f7()
        need(distance(game.focus, game.entities[visit % 3 + 1]) == 0, 'F7 went elsewhere')
    end
    game.paused = false
    local fox, frames, at_camera, asides = game.entities[2], 0, 0, {}
    game:run(120, function()
        game.camera = { x = fox.x - 300, y = fox.y, z = fox.z + 100 }
        frames, at_camera = frames + 1, at_camera + (fox.gaze > 0 and distance(fox.looks_at, game.camera) < 50 and 1 or 0)
        if fox.gaze > 0 then asides[(math.deg(math.atan(fox.looks_at.y - fox.y, fox.looks_at.x - fox.x)) - fox.yaw) % 360 // 15] = true end
    end)
    local directions = 0
    for _ in pairs(asides) do directions = directions + 1 end
    need(at_camera > 0 and at_camera < 0.15 * frames, 'it looks at the camera in %d frames of %d', at_camera, frames)
    need(directions >= 6, 'it looks in %d directions', directions)
end

-- A storm makes the sheep wish for the forest. A skier passes twice a minute for twenty minutes, and then none does.
function rules.a_herd_keeps_away_from_a_busy_piste_and_crosses_a_quiet_one_together()
    local game = Game.load({ options = options({ sheep = 5 }, 1), piste = true })
    game.heavy_snow = true
    game:run(2 * TEN_MINUTES, function(time) game.people = { { x = 500, y = 15000 - time % 30 * 1000 } } end)
    for _, entity in ipairs(Watch.all_is_well(game, 5)) do
        need(Watch.share(entity, Watch.within(Mountain.MEADOW, 200)) == 1, 'it walks up to the busy piste')
        -- It may trot after its herd, but not on the side where the skiers could frighten it.
        local function flees(at) return at.clip == 'gallop' or at.clip == 'trot' and at.x < 3500 end
        need(Watch.share(entity, flees) == 0, 'it flees')
    end
    game.people = {}
    local first, last = math.huge, 0
    for _, entity in ipairs(Watch.all_is_well(game:run(TEN_MINUTES / 2), 5)) do
        need(distance(entity, Mountain.FOREST) < Mountain.FOREST.radius + 200, 'it never gets to the forest')
        for _, at in ipairs(entity.track) do
            if at.x < 0 then
                first, last = math.min(first, at.time), math.max(last, at.time)
                break
            end
        end
    end
    need(last - first < 8, 'the last is %.0f s behind the first', last - first)
end

function rules.deep_snow_slows_an_animal_which_leaps_clear_of_it_and_is_never_buried()
    local function run_from_a_person(fresh_cm)
        local game = Game.load({ options = options({ fox = 1 }, 1), hour = 2, fresh_cm = fresh_cm })
        local fox = game.entities[1]
        game:run(10, function() game.people, game.camera = { { x = fox.x, y = fox.y - 800 } }, { x = fox.x, y = fox.y, z = fox.z + 500 } end)
        local fled = Watch.travelled(fox)
        game.people = {}
        game:run(TEN_MINUTES / 2, function() game.camera = { x = fox.x, y = fox.y, z = fox.z + 500 } end)
        local fastest = 0 -- over five seconds, once it is calm and home again
        for i = #fox.track // 2, #fox.track - 20 do fastest = math.max(fastest, distance(fox.track[i], fox.track[i + 20])) end
        return Watch.all_is_well(game, 1)[1], fled, fastest
    end
    local _, fled_on_firm, fastest_on_firm = run_from_a_person(2)
    local fox, fled, fastest = run_from_a_person(60)
    need(fled < 0.7 * fled_on_firm and fastest < 0.7 * fastest_on_firm, 'it flees %.0f cm, and %.0f on firm snow', fled, fled_on_firm)
    local highest, leg = -math.huge, fox.rig.leg_height_cm
    for _, pose in ipairs(fox.poses) do
        if pose.clip == 'bound' then highest = math.max(highest, pose.z - Mountain.surface({ fresh_cm = 60 }, pose.x, pose.y)) end
    end
    need(highest > 2, 'its paws get to %.0f cm', highest)
    need(Watch.share(fox, function(at) return at.height > -leg end) == 1, 'it sinks past its belly')
end

function rules.an_animal_lies_down_and_along_the_slope()
    local game = Game.load({ options = options({ sheep = 4 }, 1), slope = 0.4, camera = camera_over(Mountain.MEADOW, 7000) })
    game:run(30).hour = 2
    local steepest = 0
    for _, entity in ipairs(Watch.all_is_well(game:run(TEN_MINUTES), 4)) do
        for i = 2, #entity.poses do
            local from, to = entity.poses[i - 1].clip, entity.poses[i].clip
            need(from == to or (from ~= 'rest' or to == 'lie_down') and (to ~= 'rest' or from == 'lie_down'), '%s follows %s', to, from)
        end
        for _, at in ipairs(entity.track) do
            local right = { x = at.x - 50 * math.sin(math.rad(at.yaw)), y = at.y + 50 * math.cos(math.rad(at.yaw)) }
            local falls = math.deg(math.atan(Mountain.ground(game, at.x, at.y) - Mountain.ground(game, right.x, right.y), 50))
            need(at.clip ~= 'rest' or math.abs(at.roll - falls) < 3, 'it lies at %.0f degrees on a slope of %.0f', at.roll, falls)
            need(at.clip ~= 'walk' or math.abs(at.roll) < 3, 'it leans as it walks')
            steepest = math.max(steepest, at.clip == 'rest' and math.abs(at.roll) or 0)
        end
    end
    need(steepest > 10, 'none lay across the slope')
end

function rules.prey_keeps_its_distance_from_a_predator()
    local function near_share(other)
        local game = Game.load({ options = options({ hare = 3, [other] = 1 }, 1, PEN), hour = 18 }):run(TEN_MINUTES)
        local near, total, others = 0, 0, nil
        for _, entity in ipairs(Watch.all_is_well(game, 4)) do others = entity.name == other and entity or others end
        for _, hare in ipairs(game.entities) do
            for i = 1, hare ~= others and #hare.track - 1 or 0 do
                near, total = near + (distance(hare.track[i], others.track[i]) < 600 and 1 or 0), total + 1
            end
        end
        return near / total
    end
    local fox, sheep = near_share('fox'), near_share('sheep')
    need(fox < 0.02 and sheep > 0.05, 'a hare is near a fox %.2f of the time, and near a sheep %.2f', fox, sheep)
end

function rules.a_bird_takes_off_before_a_skier_arrives()
    local game = Game.load({ options = options({ crow = 3 }, 1), hour = 2 }):run(5)
    local crow = game.entities[1]
    local x, y = crow.x, crow.y
    need(crow.clip ~= 'fly', 'it is up already')
    game:run(4, function(time) game.people = { { x = x + 100, y = y + 4000 - 1000 * time } } end)
    for _, entity in ipairs(Watch.all_is_well(game, 3)) do
        need(entity.clip == 'fly' and entity.z > Mountain.surface(game, entity.x, entity.y) + 200, 'it is still low')
    end
end

function rules.an_eagle_soars()
    local eagle = Watch.all_is_well(Game.load({ options = options({ eagle = 1 }, 1) }):run(TEN_MINUTES), 1)[1]
    local flapping = Watch.share(eagle, Watch.playing('fly'))
    need(flapping > 0 and flapping < 0.25, 'it flaps %.2f of the time', flapping)
end

function rules.colour_variants_share_a_model_and_a_herd()
    local game = Game.load({ options = options({ sheep = 2, black_sheep = 2 }, 1) }):run(TEN_MINUTES)
    local black, white = table.unpack(Watch.all_is_well(game, 4))
    need(black.name ~= white.name and black.path == white.path, 'they load %s and %s', black.path, white.path)
    need(distance(black, white) < 1500, 'they stand apart')
end

-- All that the script of 0.1.0 did, which it must still do after its mod is packed again.
function rules.animals_roam_at_home()
    local game = Game.load({ options = options(4, 1, PEN) }):run(TEN_MINUTES)
    Watch.all_stay_in(game, PEN)
    for _, entity in ipairs(Watch.all_is_well(game, 4)) do
        need(not entity.rig or Watch.travelled(entity) > 1000, '%s does not roam', entity.name)
        need(not entity.is_lifted_by_snow, '%s is lifted', entity.name)
    end
end

-- The clips that one animal plays, sorted, and whether it goes anywhere.
function rules.repertoire()
    local entity = Watch.all_is_well(Game.load({ options = options(1, 1), hour = 18 }):run(TEN_MINUTES), 1)[1]
    local seen, names = {}, {}
    for _, pose in ipairs(entity.poses) do
        if not seen[pose.clip] then seen[pose.clip], names[#names + 1] = true, pose.clip end
    end
    table.sort(names)
    return table.concat(names, ' ') .. (Watch.travelled(entity) > 0 and ', roaming' or ', still')
end

return rules
