-- What the starter script must do, whatever the animal. `expect` says what this one has: `legs`, `eyes`, `coats`
-- and its clips' `adapt`.
local Game, expect = ...
local scenarios = {}

local FOREST, MEADOW = { x = -6000, y = 500, radius = 1800 }, { x = 4000, y = -2000, radius = 400 }

local function options(count, seed, forest, meadow)
    local crossing = { { x = -2500, y = 0 }, { x = 2500, y = 0 } }
    local habitat = { forest = forest or FOREST, meadow = meadow or forest or MEADOW, crossing = crossing }
    return { count = count, seed = seed, habitats = { habitat } }
end

local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end
local function last(entity) return entity.poses[#entity.poses] end

local function travelled(entity)
    local length = 0
    for i = 2, #entity.poses do length = length + distance(entity.poses[i - 1], entity.poses[i]) end
    return length
end

local function assert_at_home(game, count, circles)
    assert(#game.entities == count, #game.entities .. ' animals; ' .. game.log)
    for _, entity in ipairs(game.entities) do
        for _, pose in ipairs(entity.poses) do
            local at_home = false
            for _, circle in ipairs(circles) do at_home = at_home or distance(pose, circle) <= circle.radius end
            assert(at_home, 'an animal left its habitat')
        end
    end
end

function scenarios.ten_minutes()
    local game = Game.load({ options = options(4, 7521), camera = { x = 4000, y = -2000, z = 6000 } })
    game:run(120)
    for _, entity in ipairs(game.entities) do assert(entity.snow == 0, 'snow in fair weather') end
    game.heavy_snow = true
    game:run(90)
    game:frame(30) -- a stall
    game:run(90)

    game.paused = true -- from here, the stand-in raises on any motion
    game:run(60)
    local before = {}
    for i, entity in ipairs(game.entities) do
        assert(entity.silent and entity.snow == (expect.coats and 1 or 0), 'not silent, or no snow')
        before[i] = last(entity)
    end

    local reloaded = Game.load({ options = game.options, saved = game.saved, paused = true })
    reloaded:run(5)
    game.paused, game.camera = false, nil
    game:frame(1 / 20)
    for i, entity in ipairs(reloaded.entities) do
        assert(distance(last(game.entities[i]), before[i]) < 150, 'it leapt ahead after the pause')
        assert(distance(last(entity), before[i]) < 150 and entity.snow == game.entities[i].snow, 'the save was lost')
    end
    reloaded.paused = false
    reloaded:run(300)

    for _, session in ipairs({ game, reloaded }) do
        assert(session.log == '' and session.expiries > 10, session.log)
        assert_at_home(session, 4, { FOREST, MEADOW })
    end
    for _, entity in ipairs(reloaded.entities) do
        assert(entity.snow == 0, 'the snow never melted')
        assert((entity.rig ~= nil) == expect.legs and (entity.options.paw_texture ~= nil) == expect.legs)
        assert((entity.options.aim_rig ~= nil) == expect.eyes)
        local played = {}
        for _, pose in ipairs(entity.poses) do
            played[pose.clip] = true
            assert(pose.adapt == (expect.adapt[pose.clip] == 0 and 0 or nil), 'wrong adapt for ' .. pose.clip)
        end
        if expect.legs then
            assert(played.idle and played.feed and played.walk and travelled(entity) > 1000, 'it has a dull life')
        else
            assert(travelled(entity) == 0 and last(entity).pitch ~= 0, 'it slid without a walk, or ignored the slope')
        end
    end
end

function scenarios.a_gait_advances_by_distance()
    local game = Game.load({ options = options(2, 3) })
    game:run(120)
    for _, entity in ipairs(game.entities) do
        local cycles, length = 0, 0
        for i = 2, #entity.poses do
            local from, to = entity.poses[i - 1], entity.poses[i]
            if from.clip == 'walk' and to.clip == 'walk' then
                local heading = math.deg(math.atan(to.y - from.y, to.x - from.x))
                local aside = math.abs((heading - to.yaw + 180) % 360 - 180)
                assert(distance(from, to) == 0 or aside < 5, 'it does not face the way it goes')
                cycles = cycles + (to.seconds - from.seconds) / entity.clips.walk.seconds
                length = length + distance(from, to)
            end
        end
        assert(cycles > 10 and math.abs(length / cycles / entity.rig.clips.walk.stride - 1) < 0.001, 'its paws slide')
    end
end

function scenarios.the_seed_decides_and_the_frame_rate_does_not()
    local function ending(seed, frames_a_second)
        local game = Game.load({ options = options(1, seed) })
        for _ = 1, 60 * frames_a_second do game:frame(1 / frames_a_second) end
        game:frame(0.01)
        return last(game.entities[1])
    end
    assert(distance(ending(1, 100), ending(1, 10)) == 0 and distance(ending(1, 10), ending(2, 10)) > 0)
end

function scenarios.a_habitat_over_the_edge_of_the_map()
    local corner = { x = 900, y = -900, radius = 700 }
    local game = Game.load({ options = options(8, 9999999, corner), map = { -1000, -1000, 1000, 1000 } })
    game:run(600)
    assert_at_home(game, 8, { corner })
    for _, entity in ipairs(game.entities) do assert(not expect.legs or travelled(entity) > 1000, 'it got stuck') end

    game = Game.load({ options = options(1, 1), map = { -1000, -1000, 1000, 1000 } })
    game:run(1)
    game.press_f7()
    assert(#game.entities == 0 and game.log:find('its habitat is off the map'), game.log)
end

function scenarios.the_smallest_habitat()
    local pen = { x = 0, y = 0, radius = 100 }
    local game = Game.load({ options = options(3, 1, pen) })
    game:run(300)
    assert_at_home(game, 3, { pen })
end

function scenarios.missing_or_bad_settings()
    local game = Game.load({})
    game:run(60)
    assert_at_home(game, 2, { { x = 0, y = 0, radius = 1500 } })
    assert(game.log == '', game.log)

    local camera = { x = 20000, y = 30000, z = 9000 }
    game = Game.load({ map = { 0, 0, 90000, 90000 }, camera = camera })
    game:run(60)
    game = Game.load({ map = game.map, saved = game.saved, camera = { x = 70000, y = 70000, z = 0 } })
    assert_at_home(game, 2, { { x = camera.x, y = camera.y, radius = 1500 } })

    game = Game.load({ options = { count = 'many', seed = -1, habitats = { { forest = { x = 1 }, meadow = MEADOW }, 7 } } })
    game:run(10)
    assert_at_home(game, 2, { MEADOW })
    for _, part in ipairs({ 'count must be', 'seed must be', 'forest of habitat 1', 'meadow of habitat 2' }) do
        assert(game.log:find(part), game.log)
    end
end

function scenarios.a_save_from_before_the_map_changed()
    local game = Game.load({ options = options(2, 1) })
    game:run(30)
    local moved = { x = 20000, y = 20000, radius = 1000 }
    game = Game.load({ options = options(3, 1, moved), saved = game.saved })
    game:run(30)
    assert_at_home(game, 3, { moved })
end

function scenarios.other_mods_hold_the_entities_and_the_key()
    local game = Game.load({ options = options(4, 1), free_entities = 1, press_f7 = function() end })
    game:run(30)
    assert_at_home(game, 1, { MEADOW })
    assert(game.log:find('animal 4 .* is left out') and game.log:find('F7 is not available'), game.log)
end

function scenarios.f7_visits_each_animal_and_far_ones_cost_less()
    local game = Game.load({ options = options(3, 1), paused = true })
    for visit = 0, 4 do
        game.press_f7()
        assert(distance(game.focus, last(game.entities[visit % 3 + 1])) == 0, 'F7 went elsewhere')
    end
    local near, far = game.entities[2], game.entities[1]
    game.paused, game.camera = false, { x = game.focus.x, y = game.focus.y, z = 4000 }
    game:run(1)
    assert(near.gaze == (expect.eyes and 1 or 0) and far.gaze == 0, 'only an animal near the camera looks at it')
    assert(#near.poses > 20 and #far.poses < 10)
end

function scenarios.every_kind_appears()
    local game = Game.load({})
    game:run(120)
    local models = {}
    for _, entity in ipairs(game.entities) do
        assert(not models[entity.model] and #entity.poses > 100)
        models[entity.model] = true
    end
    assert(#game.entities == expect.kinds and game.log == '', game.log)
end

-- The clips that one animal plays, sorted, and whether it goes anywhere.
function scenarios.repertoire()
    local game = Game.load({ options = options(1, 1) })
    game:run(300)
    local seen, names = {}, {}
    for _, pose in ipairs(game.entities[1].poses) do
        if not seen[pose.clip] then seen[pose.clip], names[#names + 1] = true, pose.clip end
    end
    table.sort(names)
    return table.concat(names, ' ') .. (travelled(game.entities[1]) > 0 and ', roaming' or ', still')
end

return scenarios
